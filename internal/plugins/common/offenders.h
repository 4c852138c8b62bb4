#pragma once

#include "absl/container/flat_hash_set.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins {

using SymbolSet = absl::flat_hash_set<model::Symbol>;

template <typename Strings>
SymbolSet ToSymbols(const Strings& strings) {
  return SymbolSet(strings.begin(), strings.end());
}

// Whether any of the pod's owners, not only its controller, is of one of these kinds.
bool HasOwnerOf(const SymbolSet& kinds, const model::Pod& pod);

// The inspection of a plugin that judges pods one by one: it tries to move each pod that it dislikes, in name order.
class OffenderInspection : public framework::Inspection {
 public:
  explicit OffenderInspection(const framework::Survey& survey) : cluster_(survey.cluster) {}
  void Propose(framework::Mover& mover) final;

 protected:
  // Visits, in any order, staying pods among which are all that offend.
  virtual void ForEachSuspect(absl::FunctionRef<void(const model::Pod&)> visit) = 0;
  virtual std::string Complaint(const model::Pod& pod) = 0;

  const placement::WhatIf& cluster_;
};

}  // namespace evenkeel::plugins
