#pragma once

// What a plan gets wrong when it cannot see a kind of object.

#include <string>
#include <vector>

#include "internal/kube/snapshot.h"

namespace evenkeel::cmd {

// A clause to follow "so": "no budget holds any pod back".
absl::string_view WithoutKind(model::Kind kind);

struct Gap {
  std::string warning;
  bool certain = false;  // The cluster cannot simply have none of the kind.
};

// Warnings about the `needed` kinds that a dump lacks. Most clusters have no objects of some kinds, so a kind goes
// unmentioned if no pod could depend on it.
std::vector<Gap> DumpGaps(const kube::Snapshot& dump, model::Kinds needed);

// The kubectl command that dumps every kind that a plan reads.
std::string DumpCommand();

}  // namespace evenkeel::cmd
