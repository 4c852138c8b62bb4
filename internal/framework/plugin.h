#pragma once

// What a plugin is. Plugins are pure: they read a what-if cluster, say what is wrong and name the pods to try first.
// The planner behind Mover applies protections, budgets and the placement model.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "internal/framework/observations.h"
#include "internal/model/changes.h"
#include "internal/model/cluster.h"

namespace evenkeel::placement {
class WhatIf;
}

namespace evenkeel::framework {

// In the order in which they plan.
enum class PluginKind : uint8_t {
  kViolation,  // The pod breaks a rule where it is. It may move even if it is its workload's last.
  kRestart,    // The pod itself is the trouble. Any landing will do, and a pod that serves nothing needs none.
  kBalance,    // The cluster would be better with the pod elsewhere. Waits for quiet, and never causes downtime.
};

struct Traits {
  PluginKind kind = PluginKind::kBalance;
  // The changes that can give the plugin new work, besides edits to namespaces and to pods' annotations.
  model::Changes reads;
  // If false, a move need not lower a cost: it must only end on another node that the plugin welcomes.
  bool has_cost = true;
  bool needs_placement = true;        // False if it only ever removes finished pods.
  std::optional<int32_t> node_limit;  // Its own limit on evictions from one node in a period.
  std::optional<LoadQuery> load;      // The measured load that it wants.
  std::string name;                   // In place of the pipeline entry's key, if not empty.
};

// What a plugin sees. All of it outlives the Inspection.
struct Survey {
  const placement::WhatIf& cluster;
  absl::Time now;
  const model::Selector& nodes;          // The nodes that the policy covers.
  const LoadReport* load = nullptr;      // Null if none has been fetched.
  absl::Span<const Proposal> proposals;  // For this pipeline entry.
  // By node, whether this plugin has sent it a pod, in this plan or in the last few waves.
  const std::vector<bool>* receivers = nullptr;
};

struct Candidate {
  const model::Pod* pod = nullptr;
  int64_t urgency = 0;  // Higher is tried first. The planner orders equals by how cheap they are to evict.
};

// Says why a pod should move, for its owner to read. Called while the pod is still in place.
using Reason = absl::FunctionRef<std::string(const model::Pod&)>;

// Makes moves on the what-if cluster. An accepted move shows there at once.
class Mover {
 public:
  virtual ~Mover() = default;

  // Moves the first candidate that can move, and returns it. If none can, reports `stuck_pods` pods as blocked;
  // with 0 it reports nothing.
  virtual const model::Pod* MoveOneOf(absl::Span<const Candidate> candidates, Reason reason, int stuck_pods) = 0;
  bool Move(const model::Pod& pod, Reason reason) { return MoveOneOf({{&pod}}, reason, 1) != nullptr; }
  // Moves every one of these pods that the profile's filters cover, or none. Returns whether any moved.
  virtual bool MoveAll(model::Pods pods, Reason reason) = 0;
  // Runs `moves`, then takes back all that it did.
  virtual void Rehearse(absl::FunctionRef<void()> moves) = 0;

  // Whether to offer pods that are known to be stuck, so that they are reported. Only a plugin's last turn is reported,
  // so if the answer is no, it gets another once all moves are made.
  virtual bool WantsReasons() = 0;

  // Asks for another pass when the pod reaches a deadline.
  virtual void WakeAt(absl::Time time, const model::Pod& pod) = 0;
  // Call between workloads. It may drop the what-if cluster's cached counts, so hold none across it.
  virtual void Yield() = 0;
};

using Cost = int64_t;
// What a pod adds to a plugin's cost on each node. Null means nothing on any.
using Price = std::function<Cost(model::NodeIndex)>;

// One plugin's look at one what-if cluster, which changes as moves are accepted.
class Inspection {
 public:
  virtual ~Inspection() = default;

  // Equal clusters must give equal calls in equal order. It is called again for as long as any plugin makes moves.
  virtual void Propose(Mover& mover) = 0;
  // Called between rounds of turns, for what is worked out from the whole cluster, such as a mean. Returns whether
  // that has changed what it makes of moves.
  virtual bool Refresh() { return false; }

  // The plugin's cost is a whole number that depends on the cluster's state alone. A move must lower its own plugin's
  // and raise no earlier one's, so every pipeline converges. `pod` is absent from the what-if cluster during this call,
  // and the result is used only until that cluster next changes.
  virtual Price PriceOf(const model::Pod& /*pod*/) { return nullptr; }
  // A further condition on where this plugin's own moves may end. `victim` is absent, as above.
  virtual bool Welcomes(const model::Pod& /*victim*/, model::NodeIndex /*node*/) { return true; }
  // A quick guess at whether the plugin would like this pod off its node, so that one eviction can serve two plugins.
  virtual bool Dislikes(const model::Pod& /*pod*/) { return false; }
};

// A plugin with its arguments. Immutable.
class Plugin {
 public:
  virtual ~Plugin() = default;
  virtual Traits traits() const = 0;
  // Called several times in a pass, so it should leave real work until it is asked for.
  virtual std::unique_ptr<Inspection> Inspect(const Survey& survey) const = 0;
};

// One pipeline entry may stand for several plugins, or for none: a required rule is a violation, a preference is not.
using Plugins = std::vector<std::unique_ptr<const Plugin>>;

// The usual plugin: some settings, and an Inspection that is built from them and the survey.
template <typename InspectionType, typename Settings>
std::unique_ptr<const Plugin> MakePlugin(Traits traits, Settings settings) {
  class Simple final : public Plugin {
   public:
    Simple(Traits traits, Settings settings) : traits_(std::move(traits)), settings_(std::move(settings)) {}
    Traits traits() const override { return traits_; }
    std::unique_ptr<Inspection> Inspect(const Survey& survey) const override {
      return std::make_unique<InspectionType>(settings_, survey);
    }

   private:
    Traits traits_;
    Settings settings_;
  };
  return std::make_unique<Simple>(std::move(traits), std::move(settings));
}

// The result of a factory that makes just one.
inline Plugins Only(std::unique_ptr<const Plugin> plugin) {
  Plugins plugins;
  plugins.push_back(std::move(plugin));
  return plugins;
}

}  // namespace evenkeel::framework
