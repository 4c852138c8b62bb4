#include <cstdint>
#include <cstdlib>
#include <string>

#include "internal/convert/convert.h"

// Whatever `convert` accepts, it must print as valid resources that read back unchanged.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace convert = evenkeel::convert;
  const auto resources = convert::Convert({"input", std::string(data, data + size)});
  if (!resources.ok()) return 0;
  const std::string yaml = convert::ToYaml(*resources);
  const auto again = convert::Convert({"output", yaml});
  if (!again.ok() || convert::ToYaml(*again) != yaml) std::abort();
  return 0;
}
