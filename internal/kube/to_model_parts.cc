#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "internal/kube/kinds.h"
#include "internal/kube/to_model.h"

namespace evenkeel::kube {
namespace {

using model::Symbol;

model::Uid UidOrName(const std::string& uid, const wire::ObjectMeta& scope, absl::string_view kind,
                     absl::string_view name) {
  return uid.empty() ? model::Uid(absl::StrCat(NamespaceOf(scope).view(), "/", kind, "/", name)) : model::Uid(uid);
}

model::Requirement ToRequirement(const wire::Requirement& wire) {
  return {ToSymbol(wire.key()), model::ParseOperator(wire.operator_()), ToSymbols(wire.values())};
}

}  // namespace

Symbol ToSymbol(absl::string_view text) {
  thread_local std::array<Symbol, 512> recent;
  Symbol& symbol = recent[absl::HashOf(text) % recent.size()];
  if (symbol != text) symbol = Symbol(text);
  return symbol;
}

Symbol NamespaceOf(const wire::ObjectMeta& meta) {
  return meta.namespace_().empty() ? ToSymbol("default") : ToSymbol(meta.namespace_());
}

model::Uid UidOf(const wire::ObjectMeta& meta, absl::string_view kind) {
  return UidOrName(meta.uid(), meta, kind, meta.name());
}

model::Interned<model::Owner> OwnerOf(const wire::ObjectMeta& meta) {
  const auto& owners = meta.owner_references();
  if (owners.empty()) return {};
  auto owner = std::find_if(owners.begin(), owners.end(), [](const auto& owner) { return owner.controller(); });
  if (owner == owners.end()) owner = owners.begin();
  return model::Interned<model::Owner>({.api_group = ToSymbol(GroupOf(owner->api_version())),
                                        .kind = ToSymbol(owner->kind()),
                                        .name = Symbol(owner->name()),
                                        .uid = UidOrName(owner->uid(), meta, owner->kind(), owner->name())});
}

model::Labels ToLabels(const Repeated<wire::StringEntry>& entries) {
  return model::Labels(MapEach(entries, [](const wire::StringEntry& entry) {
    return model::Label(ToSymbol(entry.key()), ToSymbol(entry.value()));
  }));
}

model::Selector ToSelector(const Repeated<wire::Requirement>& requirements) {
  return model::Selector(MapEach(requirements, ToRequirement));
}

model::Selector ToSelector(bool present, const wire::LabelSelector& selector) {
  if (!present) return model::Selector::Nothing();
  std::vector<model::Requirement> requirements = MapEach(selector.match_expressions(), ToRequirement);
  for (const wire::StringEntry& label : selector.match_labels()) {
    requirements.push_back(model::Requirement::Equals(ToSymbol(label.key()), ToSymbol(label.value())));
  }
  return model::Selector(std::move(requirements));
}

model::NodeSelectorTerm ToNodeTerm(const wire::NodeSelectorTerm& term) {
  return {.labels = ToSelector(term.match_expressions()), .fields = ToSelector(term.match_fields())};
}

model::List<Symbol> ToSymbols(const Repeated<std::string>& texts) {
  return model::List<Symbol>(MapEach(texts, [](const std::string& text) { return ToSymbol(text); }));
}

model::ResourceList ToResources(const Repeated<wire::QuantityEntry>& entries,
                                const Repeated<wire::QuantityEntry>& fallback) {
  std::vector<model::Amount> amounts;
  amounts.reserve(entries.size() + fallback.size());
  for (const auto* list : {&entries, &fallback}) {
    for (const wire::QuantityEntry& entry : *list) {
      // The API server admits only valid quantities, and a dump's were checked as it was read.
      const int64_t milli = model::ParseQuantityMilli(entry.value().text()).value_or(0);
      amounts.push_back({ToSymbol(entry.key()), std::max<int64_t>(milli, 0)});
    }
  }
  return model::ResourceList(std::move(amounts));
}

const wire::Condition* FindCondition(const Repeated<wire::Condition>& conditions, absl::string_view type) {
  for (const wire::Condition& condition : conditions) {
    if (condition.type() == type) return &condition;
  }
  return nullptr;
}

bool IsTrue(const wire::Condition* condition) { return condition != nullptr && condition->status() == "True"; }

}  // namespace evenkeel::kube
