#pragma once

#include <string>

#include "cmd/plan.h"

namespace evenkeel::cmd {

struct ExplainOptions : PreviewOptions {
  std::vector<std::string> pod;  // NAME, pod/NAME, NAMESPACE/NAME, or the two words `pod NAME`.
};

// `evenkeel explain`. Returns the exit code.
int Explain(const ExplainOptions& options);

}  // namespace evenkeel::cmd
