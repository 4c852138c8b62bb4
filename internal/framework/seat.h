#pragma once

#include <vector>

#include "internal/framework/plan.h"

namespace evenkeel::framework {

// One stage's place in a pass.
struct Seat {
  const ProfileRun* run = nullptr;
  const Stage* stage = nullptr;

  const Profile& profile() const { return *run->profile; }
  const Policy& policy() const { return *run->profile->policy; }
  PluginKind kind() const { return stage->traits.kind; }
};

// In planning order, which is also the order of precedence: by kind, by profile, then as written.
std::vector<Seat> SeatsOf(const PassInput& input, bool enforcing_only);

// What becomes of an evicted pod's place.
enum class Succession : uint8_t {
  kNone,        // Nothing replaces it.
  kUnfollowed,  // It serves nothing where it is, so any fate of its replacement is acceptable.
  kPredicted,
};
Succession SuccessionOf(const model::Cluster& cluster, const Seat& seat, const model::Pod& pod);

}  // namespace evenkeel::framework
