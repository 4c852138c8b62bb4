#pragma once

#include <algorithm>
#include <functional>

namespace evenkeel::model {

// Removes one occurrence from a list whose order does not matter. It searches from the back, where the newest are.
template <typename Container, typename Value, typename Projection = std::identity>
void EraseUnordered(Container& values, const Value& value, Projection projection = {}) {
  const auto found = std::ranges::find(values.rbegin(), values.rend(), value, projection);
  if (found == values.rend()) return;
  *found = values.back();
  values.pop_back();
}

}  // namespace evenkeel::model
