#include <cstdint>
#include <cstdlib>

#include "internal/model/labels.h"
#include "internal/model/resources.h"

// A quantity stays within its cap, and a selector equals itself with its own requirements added again.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace model = evenkeel::model;
  const absl::string_view text(reinterpret_cast<const char*>(data), size);
  if (std::abs(model::ParseQuantityMilli(text).value_or(0)) > model::kMaxMilli) std::abort();
  const absl::StatusOr<model::Selector> selector = model::Selector::Parse(text);
  if (!selector.ok()) return 0;
  selector->Matches(model::Labels({{model::Symbol("a"), model::Symbol("1")}}));
  if (selector->And(*selector) != *selector) std::abort();
  return 0;
}
