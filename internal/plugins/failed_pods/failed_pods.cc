#include "internal/plugins/failed_pods/failed_pods.h"

#include "absl/strings/str_cat.h"
#include "internal/plugins/common/restart_rule.h"

namespace evenkeel::plugins::failed_pods {
namespace {

class Rule final : public RestartRule {
 public:
  explicit Rule(const api::RemoveFailedPodsArgs& args)
      : excluded_owners_(ToSymbols(args.exclude_owner_kinds())),
        reasons_(ToSymbols(args.reasons())),
        exit_codes_(args.exit_codes().begin(), args.exit_codes().end()),
        min_age_(absl::Seconds(args.min_pod_lifetime_seconds())),
        containers_{.init = args.including_init_containers()} {}

  absl::Time DueAt(const model::Pod& pod) const override {
    const bool matches =
        pod.phase == model::Phase::kFailed && !HasOwnerOf(excluded_owners_, pod) &&
        (reasons_.empty() || reasons_.contains(pod.state->reason) || containers_.AnyReason(pod, reasons_)) &&
        (exit_codes_.empty() || containers_.AnyExitCode(pod, exit_codes_));
    return matches ? pod.created.time() + min_age_ : absl::InfiniteFuture();
  }

  std::string Complaint(const model::Pod& pod) const override {
    const model::Symbol& reason = pod.state->reason;
    return reason.empty() ? "the pod has failed" : absl::StrCat("the pod has failed (", reason.view(), ")");
  }

 private:
  SymbolSet excluded_owners_;
  SymbolSet reasons_;
  absl::flat_hash_set<int32_t> exit_codes_;
  absl::Duration min_age_;
  ContainerLists containers_;
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::RemoveFailedPodsArgs& args) {
  return MakeRestartPlugin({.reads = {model::Change::kPodPlacement}, .needs_placement = false},
                           std::make_shared<Rule>(args));
}

}  // namespace evenkeel::plugins::failed_pods
