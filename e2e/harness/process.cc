#include "e2e/harness/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace evenkeel::e2e {
namespace {

void Redirect(int fd, const std::string& path, int flags) {
  if (dup2(open(path.c_str(), flags | O_CLOEXEC), fd) < 0) _exit(126);
}

}  // namespace

Process::Process(const Args& argv, const ProcessOptions& options) : name_(argv.at(0)) {
  // env(1) sets the variables and searches PATH, which the child of a threaded program cannot safely do itself.
  Args command = {"/usr/bin/env"};
  for (const auto& [name, value] : options.env) command.push_back(absl::StrCat(name, "=", value));
  command = Concat(std::move(command), argv);
  std::vector<char*> pointers(command.size() + 1);
  std::transform(command.begin(), command.end(), pointers.begin(), [](std::string& word) { return word.data(); });

  const std::string in = files_ / "in", out = files_ / "out", err = files_ / "err";
  WriteFile(in, options.input);
  WriteFile(out, "");
  WriteFile(err, "");

  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw HarnessError("cannot start " + name_);
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(126);
  Redirect(STDIN_FILENO, in, O_RDONLY);
  Redirect(STDOUT_FILENO, out, O_WRONLY);
  Redirect(STDERR_FILENO, err, O_WRONLY);
  execv(pointers[0], pointers.data());
  _exit(127);
}

Process::~Process() {
  if (!Running()) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool Process::Running() {
  int status = 0;
  if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !exit_code_;
}

void Process::Signal(int signal) {
  if (Running()) kill(pid_, signal);
}

int Process::Wait(absl::Duration timeout) {
  WaitFor(
      name_ + " to exit", [&] { return !Running(); }, timeout);
  return exit_code_.value();
}

int Process::Stop() {
  Signal(SIGTERM);
  return Wait();
}

void Process::Kill() {
  Signal(SIGKILL);
  Wait();
}

std::string Process::Out() const { return ReadFile(files_ / "out"); }
std::string Process::Err() const { return ReadFile(files_ / "err"); }

double Process::MemoryMib(const std::string& field) const {
  const std::string status = ReadFile(absl::StrCat("/proc/", pid_, "/status"));
  const size_t line = status.find(field + ":");
  if (line == std::string::npos) throw HarnessError(absl::StrCat(name_, " has no ", field));
  return std::stod(status.substr(line + field.size() + 1)) / 1024;
}

CommandResult RunCommand(const Args& argv, const ProcessOptions& options) {
  Process process(argv, options);
  const int exit_code = process.Wait(absl::Minutes(10));
  return {exit_code, process.Out(), process.Err()};
}

std::string MustRun(const Args& argv, const ProcessOptions& options) {
  CommandResult result = RunCommand(argv, options);
  if (result.exit_code != 0) {
    throw HarnessError(absl::StrCat(absl::StrJoin(argv, " "), " exited with ", result.exit_code, ":\n", result.err));
  }
  return std::move(result.out);
}

Args Concat(Args first, const Args& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace evenkeel::e2e
