#include "controllers/triggers.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "controllers/wording.h"
#include "internal/kube/kinds.h"

namespace evenkeel::controllers {
namespace {

// Routine changes come in bursts, such as the pods of one scale-up.
constexpr absl::Duration kGather = absl::Milliseconds(200);
constexpr absl::Duration kShortestLeisure = absl::Milliseconds(500);
constexpr absl::Duration kLongestLeisure = absl::Minutes(2);
// Enough for every node of the largest cluster. Nodes may come and go for ever while no profile can plan.
constexpr size_t kMaxNodesNamed = 10'000;

enum NodeNews : uint8_t { kReady, kDown, kJoined, kLeft, kCordoned, kUncordoned, kRelabelled, kRetainted, kResized };
// For one node and for several.
constexpr std::array<std::array<absl::string_view, 2>, 9> kNodeVerbs = {{{"became ready", "became ready"},
                                                                         {"went down", "went down"},
                                                                         {"joined", "joined"},
                                                                         {"left", "left"},
                                                                         {"was cordoned", "were cordoned"},
                                                                         {"was uncordoned", "were uncordoned"},
                                                                         {"was relabelled", "were relabelled"},
                                                                         {"changed its taints", "changed their taints"},
                                                                         {"was resized", "were resized"}}};

NodeNews Classify(const model::Node* before, const model::Node* after) {
  if (before == nullptr) return kJoined;
  if (after == nullptr || after->terminating != before->terminating) return kLeft;
  if (before->ready != after->ready) return after->ready ? kReady : kDown;
  if (before->down() != after->down()) return after->down() ? kDown : kReady;
  if (before->unschedulable != after->unschedulable) return after->unschedulable ? kCordoned : kUncordoned;
  if (before->labels != after->labels) return kRelabelled;
  return before->taints != after->taints ? kRetainted : kResized;
}

std::string DescribeEvent(const cache::Event& event) {
  const std::string object =
      absl::StrCat(kube::InfoOf(event.kind).name, " ", event.ns, event.ns.empty() ? "" : "/", event.name);
  if (event.kind != model::Kind::kPod) return absl::StrCat(object, " changed");
  if (event.pod == nullptr || event.pod->terminating) return absl::StrCat(object, " was deleted");
  return absl::StrCat(object, event.changes.Has(model::Change::kPodCreated) ? " was created" : " changed");
}

}  // namespace

absl::Time Triggers::Earliest(Pace pace) const {
  if (pace == Pace::kAtOnce) return last_end_;
  if (pace == Pace::kSoon) return last_end_ + 2 * last_cost_;
  return last_end_ + std::clamp(19 * last_cost_, kShortestLeisure, kLongestLeisure);
}

void Triggers::Schedule(Pace pace, absl::Time now) { due_at_ = std::min(due_at_, std::max(now, Earliest(pace))); }

void Triggers::Note(Pace pace, const std::string& text, absl::Time now) {
  Schedule(pace, now);
  const bool major = pace == Pace::kAtOnce;
  if (!text.empty() && (!noted_ || (major && !noted_->major))) noted_ = {text, now, major};
}

void Triggers::Observe(const cache::Event& event, absl::Time now) {
  if (event.initial) return;
  if (event.kind == model::Kind::kNode) ObserveNode(event.old_node, event.node, now);
  if (!event.changes.Intersects(interest_)) return;
  Schedule(Pace::kLeisure, now + kGather);
  if (!noted_) noted_ = {DescribeEvent(event), now};
}

void Triggers::ObserveNode(const model::Node* before, const model::Node* after, absl::Time now) {
  if (nodes_.empty()) nodes_since_ = now;
  const model::Node& node = after != nullptr ? *after : *before;
  absl::flat_hash_set<model::Symbol>& names = nodes_[{Classify(before, after), node.zone()}];
  if (names.size() < kMaxNodesNamed) names.insert(node.name);
}

// The commonest news. One node's return is several changes, so the others are counted only for other nodes.
std::string Triggers::DescribeNodes() const {
  const auto& [what, names] =
      *std::ranges::max_element(nodes_, {}, [](const auto& news) { return news.second.size(); });
  absl::flat_hash_set<model::Symbol> others;
  for (const auto& news : nodes_) others.insert(news.second.begin(), news.second.end());
  const size_t other_count = others.size() - names.size();
  return absl::StrCat(names.size() == 1 ? absl::StrCat("node ", names.begin()->str()) : Count(names.size(), "node"),
                      what.second.empty() ? "" : " in zone ", what.second.str(), " ",
                      kNodeVerbs[what.first][names.size() == 1 ? 0 : 1],
                      other_count == 0 ? "" : absl::StrCat(", and ", Count(other_count, "other node"), " changed"));
}

absl::Time Triggers::due_at() const { return std::min(due_at_, std::max(wake_at_, Earliest(Pace::kLeisure))); }

Trigger Triggers::Take(bool balancing_waits, absl::Time now) {
  Trigger trigger = noted_.value_or(Trigger{wake_at_ <= now ? "a deadline passed" : "the nodes settled", now});
  if (!nodes_.empty()) trigger = {DescribeNodes(), nodes_since_, true};
  if (!balancing_waits) nodes_.clear();
  noted_.reset();
  Defer();
  return trigger;
}

void Triggers::Finish(absl::Duration cpu_time, absl::Time end, absl::Time wake_at) {
  last_end_ = end;
  last_cost_ = cpu_time;
  wake_at_ = wake_at;
}

}  // namespace evenkeel::controllers
