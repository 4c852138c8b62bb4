#include "internal/model/resources.h"

#include <algorithm>

#include "absl/numeric/int128.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace evenkeel::model {
namespace {

struct Scale {
  int tens = 0;
  int twos = 0;
};

std::optional<Scale> ParseScale(absl::string_view suffix) {
  if (suffix.empty()) return Scale{};
  if (suffix.size() == 1) {
    const size_t place = absl::string_view("num kMGTPE").find(suffix[0]);
    if (place == absl::string_view::npos || suffix[0] == ' ') return std::nullopt;
    return Scale{.tens = 3 * (static_cast<int>(place) - 3)};
  }
  if (suffix.size() == 2 && suffix[1] == 'i') {
    const size_t place = absl::string_view("KMGTPE").find(suffix[0]);
    if (place == absl::string_view::npos) return std::nullopt;
    return Scale{.twos = 10 * (static_cast<int>(place) + 1)};
  }
  int exponent = 0;
  if (absl::ascii_tolower(suffix[0]) != 'e' || !absl::SimpleAtoi(suffix.substr(1), &exponent)) return std::nullopt;
  return Scale{.tens = std::clamp(exponent, -1000, 1000)};
}

template <typename Combine>
ResourceList Merge(const ResourceList& a, const ResourceList& b, Combine combine) {
  if (b.empty()) return a;
  if (a.empty()) return b;
  std::vector<Amount> merged;
  for (const Amount& amount : a) {
    const std::optional<int64_t> other = b.Find(amount.resource);
    merged.push_back({amount.resource, other ? combine(amount.value, *other) : amount.value});
  }
  merged.insert(merged.end(), b.begin(), b.end());
  return ResourceList(std::move(merged));
}

}  // namespace

std::optional<int64_t> ParseQuantityMilli(absl::string_view text) {
  const bool negative = absl::ConsumePrefix(&text, "-");
  if (!negative) absl::ConsumePrefix(&text, "+");

  constexpr uint64_t kDigitLimit = 1'000'000'000'000'000'000;
  uint64_t digits = 0;
  int64_t tens = 3;
  bool any_digit = false;
  bool in_fraction = false;
  bool lost_digits = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text[0] == '.' && !in_fraction) {
      in_fraction = true;
      continue;
    }
    if (!absl::ascii_isdigit(text[0])) break;
    any_digit = true;
    if (digits < kDigitLimit) {
      digits = digits * 10 + (text[0] - '0');
      tens -= in_fraction ? 1 : 0;
    } else {
      tens += in_fraction ? 0 : 1;
      lost_digits |= text[0] != '0';
    }
  }
  const std::optional<Scale> scale = ParseScale(text);
  if (!any_digit || !scale) return std::nullopt;

  absl::uint128 value = absl::uint128(digits + (lost_digits ? 1 : 0)) << scale->twos;
  for (tens += scale->tens; tens > 0 && value != 0 && value < kMaxMilli; --tens) value *= 10;
  for (; tens < 0 && value > 1; ++tens) value = (value + 9) / 10;
  const auto milli = static_cast<int64_t>(std::min<absl::uint128>(value, kMaxMilli));
  return negative ? -milli : milli;
}

ResourceList::ResourceList(std::vector<Amount> milli) {
  const auto by_name = [](const Amount& a, const Amount& b) { return a.resource < b.resource; };
  if (!std::ranges::is_sorted(milli, by_name)) std::stable_sort(milli.begin(), milli.end(), by_name);
  milli.erase(std::unique(milli.begin(), milli.end(),
                          [](const Amount& a, const Amount& b) { return a.resource == b.resource; }),
              milli.end());
  // The API server refuses negative amounts; only a hand-written dump has them.
  for (Amount& amount : milli) amount.value = std::clamp<int64_t>(amount.value, 0, kMaxMilli);
  amounts_ = List<Amount>(std::move(milli));
}

std::optional<int64_t> ResourceList::Find(const Symbol& resource) const {
  for (const Amount& amount : amounts_) {
    if (amount.resource == resource) return amount.value;
  }
  return std::nullopt;
}

ResourceList ResourceList::Plus(const ResourceList& other) const {
  return Merge(*this, other, [](int64_t a, int64_t b) { return a + b; });
}

ResourceList ResourceList::Max(const ResourceList& other) const {
  return Merge(*this, other, [](int64_t a, int64_t b) { return std::max(a, b); });
}

ResourceList ResourceList::FilledFrom(const ResourceList& other) const {
  return Merge(*this, other, [](int64_t own, int64_t) { return own; });
}

Resources Resources::From(const ResourceList& declared) {
  Resources result;
  std::vector<Amount> others;
  for (const auto& [resource, milli] : declared) {
    const int64_t units = (milli + 999) / 1000;
    if (resource == kCpu) {
      result.cpu = std::min(milli, kMaxMilli / 1000);
    } else if (resource == kMemory) {
      result.memory = units;
    } else if (resource == kPods) {
      result.pods = units;
    } else if (units > 0) {
      others.push_back({resource, units});
    }
  }
  result.others = List<Amount>(std::move(others));
  return result;
}

int64_t Resources::Get(const Symbol& resource) const {
  if (resource == kCpu) return cpu;
  if (resource == kMemory) return memory;
  if (resource == kPods) return pods;
  for (const Amount& amount : others) {
    if (amount.resource == resource) return amount.value;
  }
  return 0;
}

}  // namespace evenkeel::model
