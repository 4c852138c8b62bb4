#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "internal/model/symbol.h"

namespace evenkeel::model {

inline const Symbol kHostnameLabel("kubernetes.io/hostname");
inline const Symbol kZoneLabel("topology.kubernetes.io/zone");
inline const Symbol kRegionLabel("topology.kubernetes.io/region");
inline const Symbol kBetaZoneLabel("failure-domain.beta.kubernetes.io/zone");
inline const Symbol kBetaRegionLabel("failure-domain.beta.kubernetes.io/region");

using Label = std::pair<Symbol, Symbol>;

// An object's labels, sorted by key and interned.
class Labels {
 public:
  Labels() = default;
  // Of two labels with one key, the first wins.
  explicit Labels(std::vector<Label> labels);

  // Null if the key is absent; a present label may have an empty value.
  const Symbol* Find(const Symbol& key) const {
    for (const Label& label : labels_) {
      if (label.first == key) return &label.second;
    }
    return nullptr;
  }
  // These labels, and those of `other` under keys that these lack.
  Labels FilledFrom(const Labels& other) const;

  const Label* begin() const { return labels_.begin(); }
  const Label* end() const { return labels_.end(); }
  bool empty() const { return labels_.empty(); }
  EVENKEEL_INTERNABLE(Labels, labels_)

 private:
  List<Label> labels_;
};

enum class Operator : uint8_t { kIn, kNotIn, kExists, kDoesNotExist, kGt, kLt, kInvalid };

// Reads Kubernetes' spelling ("In", "DoesNotExist", ...). Anything else is kInvalid, which matches nothing.
Operator ParseOperator(absl::string_view name);

struct Requirement {
  Symbol key;
  Operator op = Operator::kIn;
  List<Symbol> values;

  static Requirement Equals(const Symbol& key, const Symbol& value) {
    return {key, Operator::kIn, List<Symbol>::Of({value})};
  }

  // `value` is null when the label is absent.
  bool Accepts(const Symbol* value) const;
  EVENKEEL_INTERNABLE(Requirement, key, op, values)
};

// Requirements that must all hold. The default selector matches everything, like `{}`.
class Selector {
 public:
  Selector() = default;
  explicit Selector(std::vector<Requirement> requirements);
  // Like `matchLabels`.
  explicit Selector(const Labels& labels);
  // What a null label selector means.
  static Selector Nothing();
  // Reads kubectl's syntax: "a=b,c!=d,e in (f,g),!h".
  static absl::StatusOr<Selector> Parse(absl::string_view text);

  bool Matches(const Labels& labels) const {
    for (const Requirement& requirement : requirements_) {
      if (!requirement.Accepts(labels.Find(requirement.key))) return false;
    }
    return true;
  }
  bool matches_everything() const { return requirements_.empty(); }
  bool matches_nothing() const { return !requirements_.empty() && requirements_[0].op == Operator::kInvalid; }
  const List<Requirement>& requirements() const { return requirements_; }

  Selector And(const Selector& other) const;
  EVENKEEL_INTERNABLE(Selector, requirements_)

 private:
  List<Requirement> requirements_;  // Sorted and without repeats, so that equal selectors are one object.
};

}  // namespace evenkeel::model
