#include "internal/model/labels.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace evenkeel::model {
namespace {

bool IsWellFormed(const Requirement& requirement) {
  int64_t number = 0;
  switch (requirement.op) {
    case Operator::kIn:
    case Operator::kNotIn:
      return !requirement.values.empty();
    case Operator::kExists:
    case Operator::kDoesNotExist:
      return requirement.values.empty();
    case Operator::kGt:
    case Operator::kLt:
      return requirement.values.size() == 1 && absl::SimpleAtoi(requirement.values[0].view(), &number);
    case Operator::kInvalid:
      break;
  }
  return false;
}

// Takes the label key or value at the front of `text`, with the space around it.
absl::string_view TakeWord(absl::string_view& text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  const auto* const end = std::find_if_not(
      text.begin(), text.end(), [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("-_./", c); });
  const absl::string_view word = text.substr(0, end - text.begin());
  text = absl::StripLeadingAsciiWhitespace(text.substr(word.size()));
  return word;
}

std::optional<Requirement> TakeRequirement(absl::string_view& text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  const bool negated = absl::ConsumePrefix(&text, "!");
  Requirement result{.key = Symbol(TakeWord(text)), .op = negated ? Operator::kDoesNotExist : Operator::kExists};
  if (result.key.empty()) return std::nullopt;
  if (negated || text.empty() || text.front() == ',') return result;

  constexpr std::pair<absl::string_view, Operator> kSigns[] = {{"==", Operator::kIn},
                                                               {"=", Operator::kIn},
                                                               {"!=", Operator::kNotIn},
                                                               {">", Operator::kGt},
                                                               {"<", Operator::kLt}};
  for (const auto& [sign, op] : kSigns) {
    if (!absl::ConsumePrefix(&text, sign)) continue;
    result.op = op;
    result.values = List<Symbol>::Of({Symbol(TakeWord(text))});
    return result;
  }
  const absl::string_view word = TakeWord(text);
  if ((word != "in" && word != "notin") || !absl::ConsumePrefix(&text, "(")) return std::nullopt;
  result.op = word == "in" ? Operator::kIn : Operator::kNotIn;
  std::vector<Symbol> values;
  do {
    values.emplace_back(TakeWord(text));
  } while (absl::ConsumePrefix(&text, ","));
  result.values = List<Symbol>(std::move(values));
  if (!absl::ConsumePrefix(&text, ")")) return std::nullopt;
  text = absl::StripLeadingAsciiWhitespace(text);
  return result;
}

}  // namespace

Labels::Labels(std::vector<Label> labels) {
  const auto by_key = [](const Label& a, const Label& b) { return a.first < b.first; };
  if (!std::ranges::is_sorted(labels, by_key)) std::stable_sort(labels.begin(), labels.end(), by_key);
  labels.erase(
      std::unique(labels.begin(), labels.end(), [](const Label& a, const Label& b) { return a.first == b.first; }),
      labels.end());
  labels_ = List<Label>(std::move(labels));
}

Labels Labels::FilledFrom(const Labels& other) const {
  if (*this == other) return *this;
  std::vector<Label> both(begin(), end());
  both.insert(both.end(), other.begin(), other.end());
  return Labels(std::move(both));
}

Operator ParseOperator(absl::string_view name) {
  if (name == "In") return Operator::kIn;
  if (name == "NotIn") return Operator::kNotIn;
  if (name == "Exists") return Operator::kExists;
  if (name == "DoesNotExist") return Operator::kDoesNotExist;
  if (name == "Gt") return Operator::kGt;
  if (name == "Lt") return Operator::kLt;
  return Operator::kInvalid;
}

bool Requirement::Accepts(const Symbol* value) const {
  switch (op) {
    case Operator::kIn:
    case Operator::kNotIn:
      return (value != nullptr && std::find(values.begin(), values.end(), *value) != values.end()) ==
             (op == Operator::kIn);
    case Operator::kExists:
      return value != nullptr;
    case Operator::kDoesNotExist:
      return value == nullptr;
    case Operator::kGt:
    case Operator::kLt: {
      int64_t number = 0;
      int64_t bound = 0;
      return value != nullptr && absl::SimpleAtoi(value->view(), &number) &&
             absl::SimpleAtoi(values[0].view(), &bound) && (op == Operator::kGt ? number > bound : number < bound);
    }
    case Operator::kInvalid:
      break;
  }
  return false;
}

Selector::Selector(std::vector<Requirement> requirements) {
  if (!std::ranges::all_of(requirements, IsWellFormed)) requirements = {Requirement{.op = Operator::kInvalid}};
  for (Requirement& requirement : requirements) {
    if (requirement.values.size() < 2) continue;
    std::vector<Symbol> values = requirement.values.ToVector();
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
    requirement.values = List<Symbol>(std::move(values));
  }
  std::ranges::sort(requirements, [](const Requirement& a, const Requirement& b) {
    if (a.key != b.key) return a.key < b.key;
    return a.op != b.op ? a.op < b.op : std::ranges::lexicographical_compare(a.values, b.values, std::less<>());
  });
  requirements.erase(std::unique(requirements.begin(), requirements.end()), requirements.end());
  requirements_ = List<Requirement>(std::move(requirements));
}

Selector::Selector(const Labels& labels) {
  std::vector<Requirement> requirements;
  for (const auto& [key, value] : labels) requirements.push_back(Requirement::Equals(key, value));
  *this = Selector(std::move(requirements));
}

Selector Selector::Nothing() {
  static const auto* const nothing = new Selector(std::vector{Requirement{.op = Operator::kInvalid}});
  return *nothing;
}

absl::StatusOr<Selector> Selector::Parse(absl::string_view text) {
  absl::string_view rest = absl::StripAsciiWhitespace(text);
  if (rest.empty()) return Selector();
  std::vector<Requirement> requirements;
  while (true) {
    std::optional<Requirement> requirement = TakeRequirement(rest);
    if (!requirement || !IsWellFormed(*requirement)) break;
    requirements.push_back(*std::move(requirement));
    if (rest.empty()) return Selector(std::move(requirements));
    if (!absl::ConsumePrefix(&rest, ",")) break;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("\"", text, "\" is not a label selector; write it like \"pool=web,zone in (a,b),!spot\""));
}

Selector Selector::And(const Selector& other) const {
  if (other.matches_everything() || *this == other) return *this;
  if (matches_everything()) return other;
  std::vector<Requirement> both = requirements().ToVector();
  both.insert(both.end(), other.requirements().begin(), other.requirements().end());
  return Selector(std::move(both));
}

}  // namespace evenkeel::model
