#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "internal/report/document_writer.h"
#include "internal/report/formats.h"

namespace evenkeel::report {
namespace {

using nlohmann::json;

template <typename Items, typename Convert>
json ArrayOf(const Items& items, Convert convert) {
  json::array_t array;
  array.reserve(items.size());
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

// Assigns key by key: initializer lists would copy every value twice.
json MoveJson(const framework::Move* move) {
  static constexpr const char* kExpectations[] = {"Lands", "Pending", "Any", "Removed"};
  json out;
  out["pod"] = move->pod->Key();
  out["workload"] = move->workload.ToString();
  out["profile"] = move->profile->name;
  out["plugin"] = move->stage->name;
  out["reason"] = move->reason;
  out["from"] = move->from.str();
  out["to"] = move->to.str();
  out["wave"] = move->wave;
  out["expectation"] = kExpectations[static_cast<int>(move->expectation)];
  if (move->second_move) out["ofReplacement"] = true;
  return out;
}

json BlockedJson(const framework::Blocked* blocked) {
  return {{"workload", blocked->workload.ToString()},
          {"profile", blocked->profile->name},
          {"plugin", blocked->stage->name},
          {"cause", std::string(budget::CauseName(blocked->cause))},
          {"message", blocked->message},
          {"example", blocked->example},
          {"pods", blocked->pods}};
}

json ProfileJson(const framework::ProfileResult& result) {
  return {{"name", result.profile->name},
          {"policy", result.profile->policy->name},
          {"mode", std::string(framework::ModeName(result.profile->mode))},
          {"evictions", result.planned},
          {"blocked", result.blocked_pods}};
}

json ZoneJson(const ZoneChange& zone) {
  return {{"name", zone.name.str()},
          {"nodes", zone.nodes},
          {"nodesDown", zone.nodes_down},
          {"podsBefore", zone.before},
          {"podsAfter", zone.after}};
}

json UseJson(const Use& use) { return {{"pods", use.pods}, {"cpuMillis", use.cpu}, {"memoryBytes", use.memory}}; }

json NodeJson(const NodeChange& change) {
  const model::Node& node = *change.node;
  return {{"name", node.name.str()},
          {"zone", node.zone().str()},
          {"down", node.down()},
          {"allocatable", UseJson({node.allocatable.pods, node.allocatable.cpu, node.allocatable.memory})},
          {"before", UseJson(change.before)},
          {"after", UseJson(change.after)}};
}

json OpinionJson(const framework::Opinion& opinion) {
  static constexpr const char* kVerdicts[] = {"OutOfScope", "Content", "OtherChosen", "Blocked", "Moves"};
  json out = {{"profile", opinion.profile->name},
              {"plugin", opinion.stage->name},
              {"verdict", kVerdicts[static_cast<int>(opinion.verdict)]},
              {"reason", opinion.reason}};
  if (opinion.hold) {
    out["hold"] = {{"cause", std::string(budget::CauseName(opinion.hold->cause))}, {"message", opinion.hold->message}};
  }
  return out;
}

json RefusersJson(const Refusers& group) {
  return {{"reason", group.reason}, {"nodes", ArrayOf(group.nodes, std::mem_fn(&model::Symbol::str))}};
}

}  // namespace

void Render(const PlanReport& report, const Style& style, Output output) {
  if (style.format == Format::kTable) {
    output(PlanTable(report, style));
    return;
  }
  DocumentWriter out(style.format, output);
  out.Add("assumptions", report.assumptions);
  out.AddList("blocked", report.blocked, BlockedJson);
  out.AddList("moves", report.moves, MoveJson);
  out.AddList("nodes", report.nodes, NodeJson);
  out.AddList("profiles", report.profiles, ProfileJson);
  out.Add("summary", {{"evictions", report.moves.size()},
                      {"blocked", report.blocked_pods},
                      {"workloads", report.workloads},
                      {"waves", report.waves},
                      {"nodes", report.nodes.size()},
                      {"pods", report.pods},
                      {"pending", report.pending},
                      {"complete", report.complete}});
  out.Add("warnings", report.warnings);
  out.AddList("zones", report.zones, ZoneJson);
  out.End();
}

std::string Render(const ExplainReport& report, const Style& style) {
  if (style.format == Format::kTable) return ExplainTable(report, style);
  const framework::Explanation& explanation = report.explanation;
  json out;
  out["pod"] = report.pod.Key();
  out["node"] = report.pod.node_name.str();
  out["workload"] = explanation.workload.ToString();
  out["verdict"] = explanation.move ? "Moves" : (FirstBlocked(explanation) != nullptr ? "Blocked" : "Stays");
  if (explanation.move) out["move"] = MoveJson(&*explanation.move);
  out["opinions"] = ArrayOf(explanation.opinions, OpinionJson);
  out["places"] = json::array();
  for (const framework::NodeVerdict& verdict : explanation.nodes) {
    if (!verdict.refusal.empty()) continue;
    out["places"].push_back({{"node", verdict.node.str()}, {"score", verdict.score}, {"landing", verdict.landing}});
  }
  out["refusals"] = ArrayOf(GroupRefusals(explanation), RefusersJson);
  out["assumptions"] = report.assumptions;
  out["warnings"] = report.warnings;
  std::string text;
  const auto append = [&](absl::string_view piece) { absl::StrAppend(&text, piece); };
  DocumentWriter writer(style.format, append);
  for (const auto& [key, value] : out.items()) writer.Add(key, value);
  writer.End();
  return text;
}

}  // namespace evenkeel::report
