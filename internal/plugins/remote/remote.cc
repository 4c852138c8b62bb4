#include "internal/plugins/remote/remote.h"

#include <algorithm>
#include <variant>

#include "api/plugins.pb.h"
#include "internal/placement/what_if.h"

namespace evenkeel::plugins::remote {
namespace {

class ProposedMoves final : public framework::Inspection {
 public:
  ProposedMoves(std::monostate /*settings*/, const framework::Survey& survey) : survey_(survey) {}

  void Propose(framework::Mover& mover) override {
    for (const framework::Proposal& proposal : survey_.proposals) {
      const model::Pod* pod = survey_.cluster.cluster().FindPod(proposal.ns, proposal.name);
      // A name can be reused, and an earlier plugin may have moved the pod.
      if (pod == nullptr || pod->uid != proposal.uid || !survey_.cluster.staying(*pod)) continue;
      mover.Move(*pod, [&](const model::Pod& /*pod*/) { return proposal.reason; });
      mover.Yield();
    }
  }

 private:
  const framework::Survey survey_;
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::RemoteArgs& args) {
  if (std::ranges::count(args.roles(), "Propose") == 0) return framework::Plugins();
  return framework::Only(framework::MakePlugin<ProposedMoves>(
      {.kind = framework::PluginKind::kBalance, .has_cost = false, .name = args.name()}, std::monostate()));
}

}  // namespace evenkeel::plugins::remote
