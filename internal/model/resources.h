#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "internal/model/symbol.h"

namespace evenkeel::model {

inline const Symbol kCpu("cpu");
inline const Symbol kMemory("memory");
inline const Symbol kPods("pods");

// Sums over a node's pods cannot overflow while each amount stays below this: 2 EiB in thousandths.
inline constexpr int64_t kMaxMilli = int64_t{1} << 61;

// Reads a Kubernetes quantity ("100m", "1.5Gi", "1e3") as thousandths, rounded up and capped at kMaxMilli.
std::optional<int64_t> ParseQuantityMilli(absl::string_view text);

struct Amount {
  Symbol resource;
  int64_t value = 0;
  EVENKEEL_INTERNABLE(Amount, resource, value)
};

// Resources as an object declares them, in thousandths. An absent resource differs from an explicit zero.
class ResourceList {
 public:
  ResourceList() = default;
  // Of two amounts of one resource the first wins, so requests followed by limits gives the defaulted requests.
  explicit ResourceList(std::vector<Amount> milli);

  std::optional<int64_t> Find(const Symbol& resource) const;
  ResourceList Plus(const ResourceList& other) const;
  ResourceList Max(const ResourceList& other) const;
  // These amounts, and those of `other` for resources that these lack.
  ResourceList FilledFrom(const ResourceList& other) const;

  const Amount* begin() const { return amounts_.begin(); }
  const Amount* end() const { return amounts_.end(); }
  bool empty() const { return amounts_.empty(); }
  EVENKEEL_INTERNABLE(ResourceList, amounts_)

 private:
  List<Amount> amounts_;  // Sorted by resource.
};

// Resources as the scheduler counts them: millicores of CPU, and whole units of everything else.
struct Resources {
  int64_t cpu = 0;
  int64_t memory = 0;
  int64_t pods = 0;
  List<Amount> others;  // Ephemeral storage, huge pages and extended resources.

  // Rounds up.
  static Resources From(const ResourceList& declared);
  int64_t Get(const Symbol& resource) const;
  EVENKEEL_INTERNABLE(Resources, cpu, memory, pods, others)
};

}  // namespace evenkeel::model
