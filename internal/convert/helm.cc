// The values of upstream's chart: the policy is under deschedulerPolicy, and the other keys deploy upstream itself.
#include <re2/re2.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "internal/convert/conversion.h"
#include "internal/convert/formats.pb.h"

namespace evenkeel::convert {
namespace {

// The time between a schedule's runs, where that is regular.
std::optional<absl::Duration> IntervalOf(const std::string& schedule) {
  int step = 0;
  if (RE2::FullMatch(schedule, R"(\*/([1-9]\d?)( +\*){4})", &step)) return absl::Minutes(step);
  if (RE2::FullMatch(schedule, R"(\d+ +\*/([1-9]\d?)( +\*){3})", &step)) return absl::Hours(step);
  if (RE2::FullMatch(schedule, R"(\*( +\*){4})")) return absl::Minutes(1);
  if (RE2::FullMatch(schedule, R"(@hourly|\d+( +\*){4})")) return absl::Hours(1);
  if (RE2::FullMatch(schedule, R"(@daily|@midnight|\d+ +\d+( +\*){3})")) return absl::Hours(24);
  if (RE2::FullMatch(schedule, R"(@weekly|\d+ +\d+ +\* +\* +\w+)")) return absl::Hours(7 * 24);
  return std::nullopt;
}

void ConvertTiming(const json& values, const std::string& path, Conversion& out) {
  if (TextOf(values, "kind") == "Deployment") {
    absl::Duration interval;
    if (absl::ParseDuration(TextOf(values, "deschedulingInterval"), &interval)) out.interval = interval;
  } else if (const std::string schedule = TextOf(values, "schedule"); !schedule.empty()) {
    out.interval = IntervalOf(schedule);
    out.AddNote(KeyPath(path, "schedule"),
                absl::StrCat("the schedule ", codec::Quote(schedule),
                             " is left out: Evenkeel acts at any hour unless you set the policy's windows"));
  }
  if (Child(values, "suspend") == true) {
    out.AddNote(KeyPath(path, "suspend"), "upstream is suspended; here --mode alone decides whether pods are evicted");
  }
  const json& options = Child(values, "cmdOptions");
  if (options.contains("dry-run") && options["dry-run"] != false) {
    out.AddNote(KeyPath(path, "cmdOptions.dry-run"),
                "upstream makes dry runs; here --mode alone decides whether pods are evicted");
  }
}

// Whether the key means something in a policy and nothing to the chart.
bool IsPolicyKey(const std::string& key) {
  if (key == "apiVersion" || key == "kind" || key == "metadata" || key == "nodeSelector") return false;
  return codec::FindKey(*formats::Policy::descriptor(), key) != nullptr ||
         codec::FindKey(*formats::StrategyPolicy::descriptor(), key) != nullptr ||
         codec::FindKey(*formats::Profile::descriptor(), key) != nullptr;
}

}  // namespace

absl::Status FromHelmValues(const json& values, const std::string& path, Conversion& out) {
  std::vector<std::string> chart_keys;
  for (const auto& [key, value] : values.get_ref<const json::object_t&>()) {
    if (value.is_null() || key == "deschedulerPolicy" || key == "deschedulerPolicyAPIVersion") continue;
    if (key != "name" && IsPolicyKey(key))
      return ErrorAt(KeyPath(path, key), "unknown key; it belongs inside deschedulerPolicy");
    if (const std::string advice = AdviseOnArgument(key); !advice.empty() && key != "nodeSelector") {
      return ErrorAt(KeyPath(path, key), "unknown key; inside deschedulerPolicy, " + advice);
    }
    chart_keys.push_back(key);
  }
  const json& policy = Child(values, "deschedulerPolicy");
  const std::string policy_path = KeyPath(path, "deschedulerPolicy");
  if (auto status = FromPolicy(policy, TextOf(values, "deschedulerPolicyAPIVersion"), policy_path, out); !status.ok()) {
    return status;
  }
  constexpr char kAllValues[] = "the output of `helm get values --all RELEASE`";
  if (!Child(policy, "strategies").is_null()) {
    out.AddNote(
        policy_path,
        absl::StrCat("Helm adds the chart's default strategies to these; to include them, convert ", kAllValues));
  } else if (Child(policy, "profiles").is_null()) {
    return ErrorAt(policy_path, absl::StrCat("has no profiles, so the chart's own apply; convert ", kAllValues));
  }
  ConvertTiming(values, path, out);
  if (!chart_keys.empty()) {
    out.AddNote(path, "these keys deploy upstream itself, and are left out: " + absl::StrJoin(chart_keys, ", "));
  }
  return absl::OkStatus();
}

}  // namespace evenkeel::convert
