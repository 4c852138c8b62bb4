#pragma once

#include <optional>
#include <string>

#include "e2e/harness/process.h"

namespace evenkeel::bench {

// What a whole process took, and what came of it.
struct Figure {
  double cpu_seconds = 0;
  double peak_mib = 0;
  std::string result;
};

// Runs a command to its end. `result` is its standard output.
Figure Time(const e2e::Args& command);

// Of a running process, so far.
double CpuSeconds(const e2e::Process& process);

// Prints rows of a Markdown table as they are measured.
class Table {
 public:
  Table();

  void SetCluster(std::string cluster) { cluster_ = std::move(cluster); }
  const std::string& cluster() const { return cluster_; }
  void Add(const std::string& work, const Figure& figure) const;
  void Note(const std::string& work, const std::string& result) const;

 private:
  std::string cluster_;
};

// A file of upstream's figures by name, for runs too long to repeat.
void SaveFigure(const std::string& path, const std::string& name, const Figure& figure);
std::optional<Figure> SavedFigure(const std::string& path, const std::string& name);

}  // namespace evenkeel::bench
