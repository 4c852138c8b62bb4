#include "e2e/bench/figures.h"

#include <sys/resource.h>

#include <ctime>
#include <iostream>
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace evenkeel::bench {
namespace {

double EndedChildrenCpuSeconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return absl::ToDoubleSeconds(absl::DurationFromTimeval(usage.ru_utime) + absl::DurationFromTimeval(usage.ru_stime));
}

}  // namespace

// A child inherits its parent's peak memory, so the small time(1) starts it and reports what wait4 says.
Figure Time(const e2e::Args& command) {
  const e2e::TempDir dir;
  const double before = EndedChildrenCpuSeconds();
  e2e::Process process(e2e::Concat({"time", "--format=%M", "--output=" + dir / "peak"}, command));
  if (process.Wait(absl::Hours(6)) != 0) {
    throw e2e::HarnessError(absl::StrJoin(command, " ") + " failed:\n" + process.Err());
  }
  return {EndedChildrenCpuSeconds() - before, std::stod(e2e::ReadFile(dir / "peak")) / 1024, process.Out()};
}

double CpuSeconds(const e2e::Process& process) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(process.pid(), &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw e2e::HarnessError("the process has ended:\n" + process.Err());
  }
  return absl::ToDoubleSeconds(absl::DurationFromTimespec(time));
}

Table::Table() { std::cout << "| Cluster | Work | CPU (s) | Peak (MiB) | Result |\n|---|---|--:|--:|---|\n"; }

void Table::Add(const std::string& work, const Figure& figure) const {
  std::cout << absl::StreamFormat("| %s | %s | %.3f | %.0f | %s |\n", cluster_, work, figure.cpu_seconds,
                                  figure.peak_mib, figure.result)
            << std::flush;
}

void Table::Note(const std::string& work, const std::string& result) const {
  std::cout << absl::StreamFormat("| %s | %s | | | %s |\n", cluster_, work, result) << std::flush;
}

void SaveFigure(const std::string& path, const std::string& name, const Figure& figure) {
  e2e::Json all = std::filesystem::exists(path) ? e2e::Json::parse(e2e::ReadFile(path)) : e2e::Json::object();
  all[name] = {{"cpuSeconds", figure.cpu_seconds}, {"peakMib", figure.peak_mib}, {"result", figure.result}};
  e2e::WriteFile(path, all.dump(2) + "\n");
}

std::optional<Figure> SavedFigure(const std::string& path, const std::string& name) {
  const e2e::Json all = e2e::Json::parse(e2e::ReadFile(path));
  if (!all.contains(name)) return std::nullopt;
  return Figure{all[name].at("cpuSeconds"), all[name].at("peakMib"), all[name].at("result")};
}

}  // namespace evenkeel::bench
