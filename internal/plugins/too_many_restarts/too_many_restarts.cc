#include "internal/plugins/too_many_restarts/too_many_restarts.h"

#include "absl/strings/str_cat.h"
#include "internal/plugins/common/restart_rule.h"

namespace evenkeel::plugins::too_many_restarts {
namespace {

class Rule final : public RestartRule {
 public:
  explicit Rule(const api::RemovePodsHavingTooManyRestartsArgs& args)
      : threshold_(args.pod_restart_threshold()),
        states_(ToSymbols(args.states())),
        running_counts_(states_.contains(model::Symbol("Running"))),
        containers_{.init = args.including_init_containers()} {}

  absl::Time DueAt(const model::Pod& pod) const override {
    const bool matches =
        Restarts(pod) >= threshold_ && (states_.empty() || (running_counts_ && pod.phase == model::Phase::kRunning) ||
                                        containers_.AnyReason(pod, states_));
    return matches ? absl::InfinitePast() : absl::InfiniteFuture();
  }

  std::string Complaint(const model::Pod& pod) const override {
    return absl::StrCat("its containers have restarted ", Restarts(pod), " times; the threshold is ", threshold_);
  }

  int64_t Rank(const model::Pod& pod) const override { return -Restarts(pod); }

 private:
  int64_t Restarts(const model::Pod& pod) const {
    return int64_t{pod.restarts} + (containers_.init ? pod.init_restarts : 0);
  }

  int32_t threshold_;
  SymbolSet states_;
  bool running_counts_;
  ContainerLists containers_;
};

}  // namespace

absl::StatusOr<framework::Plugins> New(const api::RemovePodsHavingTooManyRestartsArgs& args) {
  return MakeRestartPlugin({.reads = {model::Change::kPodRestarts}}, std::make_shared<Rule>(args));
}

}  // namespace evenkeel::plugins::too_many_restarts
