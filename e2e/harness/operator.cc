#include "e2e/harness/operator.h"

#include <algorithm>

#include "absl/strings/match.h"

namespace evenkeel::e2e {
namespace {

Args OperatorCommand(const ControlPlane& plane, const OperatorOptions& options) {
  const std::string kubeconfig = options.kubeconfig.empty() ? plane.Kubeconfig(kOperatorUser) : options.kubeconfig;
  Args command = Concat({EvenkeelBinary(), "run", "--kubeconfig=" + kubeconfig}, options.args);
  for (const std::string flag : {"--metrics-bind-address", "--health-probe-bind-address"}) {
    const auto names_it = [&](const std::string& arg) { return absl::StartsWith(arg, flag); };
    if (std::ranges::none_of(options.args, names_it)) command.push_back(flag + "=0");
  }
  return command;
}

}  // namespace

Operator::Operator(const ControlPlane& plane, const OperatorOptions& options)
    : Process(OperatorCommand(plane, options), {.env = options.env}) {}

}  // namespace evenkeel::e2e
