#pragma once

#include <map>
#include <string>

#include "e2e/harness/control_plane.h"

namespace evenkeel::e2e {

struct OperatorOptions {
  std::string kubeconfig;  // Empty means that of kOperatorUser.
  Args args;               // The metrics and health servers are off unless these name their addresses.
  std::map<std::string, std::string> env;
};

// `evenkeel run`. Its log is Log().
class Operator : public Process {
 public:
  explicit Operator(const ControlPlane& plane, const OperatorOptions& options = {});

  std::string Log() const { return Out() + Err(); }
};

}  // namespace evenkeel::e2e
