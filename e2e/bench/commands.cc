#include "e2e/bench/commands.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "e2e/bench/imbalance.h"
#include "e2e/bench/pipelines.h"

namespace evenkeel::bench {

using e2e::Concat;
using e2e::EvenkeelBinary;
using e2e::Json;

Figure TimePlan(const Blueprint& blueprint, const std::string& policy_file, const e2e::Args& source) {
  Figure figure = Time(Concat({EvenkeelBinary(), "plan", "-o", "json", "-f", policy_file}, source));
  const Json plan = Json::parse(figure.result);
  Rearrangement after(blueprint);
  for (const Json& move : plan.at("moves")) {
    const std::string pod = move.at("pod");
    after.Move(pod.substr(pod.find('/') + 1), move.value("to", ""));
  }
  figure.result = absl::StrCat(plan.at("moves").size(), " moves; left: ", Measure(after.blueprint()).ToString());
  return figure;
}

Figure TimeExplain(const Blueprint& blueprint, const e2e::Args& source) {
  const WorkloadPlan& workload = blueprint.workloads.front();
  Figure figure = Time(Concat({EvenkeelBinary(), "explain", workload.ns + "/" + workload.PodName(0), "-o", "json", "-f",
                               PolicyFile("seven-plugins")},
                              source));
  figure.result = Json::parse(figure.result).at("verdict");
  return figure;
}

Figure TimeConvert() {
  Figure figure = Time({EvenkeelBinary(), "convert", PolicyFile("seven-plugins")});
  figure.result = absl::StrCat(e2e::YamlDocuments(figure.result).size(), " resources");
  return figure;
}

e2e::Args PeerCommand(const std::string& peer, e2e::ControlPlane& plane, const std::string& policy) {
  plane.Grant({{"kind", "User"}, {"name", e2e::kGuestUser}},
              e2e::Yaml(R"([{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}])"));
  return {peer,
          "--client-connection-kubeconfig=" + plane.Kubeconfig(e2e::kGuestUser),
          "--policy-config-file=" + PolicyFile(policy),
          "--secure-port=0",
          "--client-connection-qps=100000",
          "--client-connection-burst=100000"};
}

Figure TimePeer(const Blueprint& blueprint, const std::string& peer, e2e::ControlPlane& plane,
                const std::string& policy) {
  plane.audit().Clear();
  Figure figure = Time(PeerCommand(peer, plane, policy));
  const std::vector<e2e::AuditEntry> evictions = plane.audit().Evictions();
  Rearrangement after(blueprint);
  for (const e2e::AuditEntry& eviction : evictions) after.Move(eviction.name, "");
  // Upstream does not say where replacements go, so only what they cannot make better is counted.
  const Imbalance left = Measure(after.blueprint());
  figure.result = absl::StrCat(evictions.size(), " evictions; left at best: zone excess ", left.zone_excess,
                               ", duplicates ", left.duplicates, ", misplaced ", left.misplaced);
  return figure;
}

}  // namespace evenkeel::bench
