#pragma once

#include <string>
#include <vector>

namespace evenkeel::cmd {

// What `plan` and `explain` share.
struct PreviewOptions {
  std::vector<std::string> files;
  std::string snapshot;
  std::string kubeconfig;
  std::string context;
  std::string ns;
  std::string operator_namespace = "evenkeel-system";
  std::string without_nodes;
  std::string with_ready_nodes;
  std::string at;
  bool skip_remote = false;
  std::string output = "table";
  bool all = false;
};

struct PlanOptions : PreviewOptions {
  bool detailed_exitcode = false;
};

// `evenkeel plan`. Returns the exit code.
int Plan(const PlanOptions& options);

}  // namespace evenkeel::cmd
