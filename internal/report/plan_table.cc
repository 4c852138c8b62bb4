#include <algorithm>
#include <array>
#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "internal/report/formats.h"
#include "internal/report/page.h"

namespace evenkeel::report {
namespace {

using framework::Move;
using Moves = std::vector<const Move*>;

constexpr size_t kShownZones = 12;
constexpr size_t kShownNodes = 12;
constexpr size_t kShownWorkloads = 10;
constexpr size_t kShownMovesPerWorkload = 8;
constexpr size_t kShownBlocked = 15;
constexpr size_t kWidestMove = 110;
constexpr int kWideBar = 20;
constexpr int kNarrowBar = 8;

double ShareOf(int64_t part, int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

double Fullest(const Use& use, const model::Node& node) {
  return std::max(ShareOf(use.cpu, node.allocatable.cpu), ShareOf(use.memory, node.allocatable.memory));
}

Cell Difference(int64_t before, int64_t after) {
  if (before == after) return {};
  return {absl::StrCat(after > before ? "+" : "", Number(after - before).text),
          after > before ? Ink::kGreen : Ink::kYellow, true};
}

void AppendBars(Row& row, int64_t before, int64_t after, int64_t most) {
  row.insert(row.end(), {{Bar(ShareOf(before, most), kWideBar)},
                         Number(before),
                         {Bar(ShareOf(after, most), kWideBar), Ink::kCyan},
                         Number(after),
                         Difference(before, after)});
}

Cell Gauge(int64_t used, int64_t allocatable, Ink ink) {
  const double share = ShareOf(used, allocatable);
  return {absl::StrFormat("%s %3.0f%%", Bar(share, kNarrowBar), 100 * share), share > 0.9 ? Ink::kRed : ink};
}

std::string ZoneName(const model::Symbol& zone) { return zone.empty() ? "(none)" : zone.str(); }

std::string StageName(const framework::Stage& stage, const framework::Profile& profile) {
  return absl::StrCat(stage.name, " in profile ", profile.name);
}

class PlanPrinter {
 public:
  PlanPrinter(const PlanReport& report, const Style& style) : report_(report), all_(style.all), page_(style.color) {}

  std::string Print() && {
    Summary();
    Profiles();
    Zones();
    if (report_.nodes.size() > kShownNodes) Histogram();
    Nodes();
    Workloads();
    Blocked();
    return std::move(page_).Finish();
  }

 private:
  size_t Shown(size_t size, size_t limit) const { return all_ ? size : std::min(size, limit); }

  void Summary() {
    const std::string moves = report_.moves.empty() ? "no evictions"
                                                    : absl::StrCat(Count(report_.moves.size(), "eviction"), " from ",
                                                                   Count(report_.workloads, "workload"), ", in ",
                                                                   Count(report_.waves, "wave"));
    const std::string blocked = report_.blocked_pods == 0
                                    ? "Nothing is blocked."
                                    : absl::StrCat(Count(report_.blocked_pods, "pod"), " should move and cannot.");
    page_.Line(
        absl::StrCat("Plan", report_.ns.empty() ? "" : " for namespace ", report_.ns.str(), ": ", moves, ". ", blocked),
        Ink::kBold);
    page_.Line(absl::StrCat("Cluster: ", Count(report_.nodes.size(), "node"), ", ", Count(report_.pods, "pod"),
                            report_.pending > 0 ? absl::StrCat(" (", Number(report_.pending).text, " Pending)") : "",
                            "."));
    if (!report_.complete) page_.Line("This plan is incomplete; see the warnings.", Ink::kRed);
    if (report_.profiles.empty()) page_.Line("No profile is active.", Ink::kYellow);
    for (const std::string& assumption : report_.assumptions) page_.Line("What if: " + assumption, Ink::kYellow);
  }

  void Profiles() {
    if (report_.profiles.empty()) return;
    std::vector<Row> rows = {Header({"PROFILE", "POLICY", "MODE", "EVICTIONS", "BLOCKED"})};
    for (const framework::ProfileResult& result : report_.profiles) {
      const framework::Profile& profile = *result.profile;
      rows.push_back({{profile.name},
                      {profile.policy->name},
                      {std::string(framework::ModeName(profile.mode))},
                      Number(result.planned),
                      Number(result.blocked_pods)});
    }
    page_.Gap();
    page_.Table(std::move(rows), 2);
  }

  void Zones() {
    if (std::ranges::all_of(report_.zones, &model::Symbol::empty, &ZoneChange::name)) return;
    int64_t most = 0;
    for (const ZoneChange& zone : report_.zones) most = std::max({most, zone.before, zone.after});
    std::vector<Row> rows = {Header({"ZONE", "NODES", "BEFORE", "", "AFTER"})};
    const size_t shown = Shown(report_.zones.size(), kShownZones);
    for (const ZoneChange& zone : absl::MakeSpan(report_.zones).first(shown)) {
      Row& row = rows.emplace_back(Row{{ZoneName(zone.name)}, Number(zone.nodes)});
      AppendBars(row, zone.before, zone.after, most);
      if (zone.nodes_down > 0) row.push_back({Count(zone.nodes_down, "node") + " down", Ink::kRed});
    }
    page_.Heading("Pods per zone");
    page_.Table(std::move(rows), 2);
    page_.More(report_.zones.size() - shown, "zone", 2);
  }

  void Histogram() {
    constexpr int kBands = 5;
    std::array<int64_t, kBands> before{};
    std::array<int64_t, kBands> after{};
    const auto band = [](double share) { return static_cast<int>(std::clamp(share * kBands, 0.0, kBands - 1.0)); };
    for (const NodeChange& change : report_.nodes) {
      ++before[band(Fullest(change.before, *change.node))];
      ++after[band(Fullest(change.after, *change.node))];
    }
    const int64_t most = std::max(std::ranges::max(before), std::ranges::max(after));
    std::vector<Row> rows = {Header({"REQUESTED", "BEFORE", "", "AFTER"})};
    for (int i = 0; i < kBands; ++i) {
      const std::string range = absl::StrFormat("%d-%d%%", 100 * i / kBands, 100 * (i + 1) / kBands);
      AppendBars(rows.emplace_back(Row{{range, Ink::kPlain, true}}), before[i], after[i], most);
    }
    page_.Heading("Nodes by utilization (the higher of CPU and memory)");
    page_.Table(std::move(rows), 2);
  }

  void Nodes() {
    std::vector<NodeChange> nodes = report_.nodes;
    const size_t shown = Shown(nodes.size(), kShownNodes);
    if (shown < nodes.size()) {
      std::erase_if(nodes, [](const NodeChange& change) { return change.before == change.after; });
      std::ranges::stable_sort(nodes, std::greater(), [](const NodeChange& change) {
        return std::abs(Fullest(change.after, *change.node) - Fullest(change.before, *change.node));
      });
      nodes.resize(std::min(nodes.size(), shown));
    }
    if (nodes.empty()) return;
    std::vector<Row> rows = {Header({"NODE", "CPU BEFORE", "CPU AFTER", "MEMORY BEFORE", "MEMORY AFTER", "PODS"})};
    for (const NodeChange& change : nodes) {
      const model::Node& node = *change.node;
      rows.push_back({{node.name.str()},
                      Gauge(change.before.cpu, node.allocatable.cpu, Ink::kPlain),
                      Gauge(change.after.cpu, node.allocatable.cpu, Ink::kCyan),
                      Gauge(change.before.memory, node.allocatable.memory, Ink::kPlain),
                      Gauge(change.after.memory, node.allocatable.memory, Ink::kCyan),
                      {absl::StrCat(change.before.pods, " → ", change.after.pods)},
                      {node.down() ? "down" : (node.unschedulable ? "cordoned" : ""), Ink::kRed}});
    }
    page_.Heading(nodes.size() < report_.nodes.size() ? "Nodes that change most" : "Node utilization (requests)");
    page_.Table(std::move(rows), 2);
    page_.More(report_.nodes.size() - nodes.size(), "node", 2);
  }

  void Workloads() {
    if (report_.moves.empty()) return;
    std::vector<Moves> groups;
    absl::flat_hash_map<model::Workload, size_t> group_of;
    for (const Move* move : report_.moves) {
      const size_t group = group_of.try_emplace(move->workload, groups.size()).first->second;
      groups.resize(group_of.size());
      groups[group].push_back(move);
    }
    std::ranges::stable_sort(groups, std::greater(), &Moves::size);
    page_.Heading("Moves");
    const size_t shown = Shown(groups.size(), kShownWorkloads);
    for (size_t i = 0; i < shown; ++i) {
      if (i > 0) page_.Gap();
      Workload(std::move(groups[i]));
    }
    if (shown < groups.size()) page_.Gap();
    page_.More(groups.size() - shown, "workload", 2);
  }

  void Workload(Moves moves) {
    page_.Line(absl::StrCat(moves[0]->workload.ToString(), ": ", Count(moves.size(), "eviction"), Spread(moves)),
               Ink::kCyan, 2);
    std::ranges::stable_sort(moves, {}, &Move::wave);
    const size_t shown = Shown(moves.size(), kShownMovesPerWorkload);
    std::vector<const framework::Stage*> stages;
    for (size_t i = 0; i < shown; ++i) {
      if (std::ranges::count(stages, moves[i]->stage) == 0) stages.push_back(moves[i]->stage);
    }
    for (const framework::Stage* stage : stages) {
      std::vector<Row> rows = {Header({"WAVE", "POD", "FROM", "TO", "REASON"})};
      for (const Move* move : absl::MakeSpan(moves).first(shown)) {
        if (move->stage != stage) continue;
        if (rows.size() == 1) page_.Line(StageName(*stage, *move->profile), Ink::kPlain, 4);
        rows.push_back({Number(move->wave),
                        {absl::StrCat(move->pod->name.view(), move->second_move ? "'s replacement" : "")},
                        {move->from.empty() ? "(no node)" : move->from.str()},
                        {Destination(*move), move->to.empty() ? Ink::kYellow : Ink::kGreen},
                        {move->reason}});
      }
      if (!all_) FoldLongReasons(rows);
      page_.Table(std::move(rows), 4);
    }
    page_.More(moves.size() - shown, "move", 4);
  }

  // Beside a cloud's node names, reasons would wrap every line. The first then stands for all.
  void FoldLongReasons(std::vector<Row>& rows) {
    size_t width = 0;
    for (const Cell& cell : rows[1]) width += cell.text.size();
    if (width <= kWidestMove) return;
    page_.Line("First because: " + rows[1].back().text, Ink::kPlain, 4);
    for (Row& row : rows) row.pop_back();
  }

  // The workload's own pods per zone, which the cluster's totals can hide. Empty if they do not change.
  std::string Spread(const Moves& moves) const {
    const model::Cluster& cluster = *report_.cluster;
    std::map<model::Symbol, std::pair<int, int>> zones;
    const auto add = [&](const model::Symbol& node_name, int before, int after) {
      const model::NodeIndex node = cluster.FindNode(node_name);
      if (node == model::kNoNode || cluster.node(node) == nullptr) return;
      std::pair<int, int>& counts = zones[cluster.node(node)->zone()];
      counts = {counts.first + before, counts.second + after};
    };
    for (const model::Replicas* member : model::MembersOf(cluster, *moves[0]->pod)) {
      for (const model::Pod* pod : member->pods) {
        if (pod->live()) add(pod->node_name, 1, 1);
      }
    }
    if (zones.empty()) return "";
    for (const Move* move : moves) {
      if (FreesRoom(*move)) add(move->from, 0, -1);
      add(move->to, 0, 1);
    }
    const bool changes =
        std::ranges::any_of(zones, [](const auto& zone) { return zone.second.first != zone.second.second; });
    if (!changes || zones.size() < 2 || zones.size() > kShownZones) return "";
    const auto format = [](std::string* out, const auto& zone) {
      absl::StrAppend(out, ZoneName(zone.first), " ", zone.second.first, " → ", zone.second.second);
    };
    return absl::StrCat(" (zones: ", absl::StrJoin(zones, ", ", format), ")");
  }

  void Blocked() {
    if (report_.blocked.empty()) return;
    page_.Heading("Blocked");
    const size_t shown = Shown(report_.blocked.size(), kShownBlocked);
    if (shown < report_.blocked.size()) Causes();
    for (const framework::Blocked* blocked : absl::MakeSpan(report_.blocked).first(shown)) {
      const std::string example = absl::StrCat(blocked->pods == 1 ? ", " : ", such as ", blocked->example);
      page_.Line(absl::StrCat(blocked->workload.ToString(), ": ", Count(blocked->pods, "pod"),
                              blocked->example.empty() ? "" : example),
                 Ink::kCyan, 2);
      page_.Line(StageName(*blocked->stage, *blocked->profile), Ink::kPlain, 4);
      page_.Line(blocked->message, Ink::kYellow, 4);
    }
    page_.More(report_.blocked.size() - shown, "case", 2);
  }

  void Causes() {
    std::map<budget::Cause, int64_t> pods;
    for (const framework::Blocked* blocked : report_.blocked) pods[blocked->cause] += blocked->pods;
    std::vector<Row> rows = {Header({"CAUSE", "PODS"})};
    for (const auto& [cause, count] : pods) rows.push_back({{std::string(budget::CauseName(cause))}, Number(count)});
    page_.Table(std::move(rows), 2);
    page_.Gap();
  }

  const PlanReport& report_;
  const bool all_;
  Page page_;
};

}  // namespace

std::string PlanTable(const PlanReport& report, const Style& style) { return PlanPrinter(report, style).Print(); }

}  // namespace evenkeel::report
