#include "cmd/convert.h"

#include "cmd/console.h"
#include "internal/convert/convert.h"

namespace evenkeel::cmd {

int Convert(const ConvertOptions& options) {
  const absl::StatusOr<convert::Input> input = convert::ReadInput(options.file);
  if (!input.ok()) return Fail(input.status().message());
  const absl::StatusOr<convert::Resources> resources = convert::Convert(*input, options.mode);
  if (!resources.ok()) return Fail(resources.status().message());
  const int code = Print(convert::ToYaml(*resources));
  for (const std::string& note : resources->notes) Note(note);
  return code;
}

}  // namespace evenkeel::cmd
