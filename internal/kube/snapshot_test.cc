#include "internal/kube/snapshot.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidjson/document.h>

#include "absl/strings/str_replace.h"
#include "internal/kube/documents.h"
#include "internal/kube/fakes/fakes.h"
#include "internal/kube/fakes/sample_cluster.h"
#include "internal/kube/json_message.h"

namespace evenkeel::kube {
namespace {

using testing::HasSubstr;

constexpr char kSampleFile[] = EVENKEEL_SOURCE_DIR "/internal/kube/testdata/cluster.yaml";

std::string PodJson(const std::string& name, const std::string& more = "") {
  return absl::StrCat(R"({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": ")", name, "\"}", more, "}");
}
std::string ListJson(const std::string& items) {
  return R"({"apiVersion": "v1", "items": [)" + items + R"(], "kind": "List"})";
}

TEST(Snapshot, ReadsEveryFieldHoweverTheFileWasSaved) {
  const std::string yaml = ReadSmallFile(kSampleFile).value();
  std::string json;
  ASSERT_TRUE(
      WithDocument(yaml, [&](const rapidjson::Value& value) { return json = ToJson(value), absl::OkStatus(); }).ok());
  const auto utf16 = [](const std::string& ascii) {
    std::string wide = "\xFF\xFE";
    for (const char c : ascii) wide += {c, '\0'};
    return wide;
  };
  const ScratchDir dir;
  for (const std::string& text :
       {yaml, json, "\xEF\xBB\xBF" + yaml, "\xEF\xBB\xBF\r\n" + json, utf16(yaml), utf16(json),
        absl::StrReplaceAll(yaml, {{"\n", "\r\n"}}), "---\n" + yaml + "---\n---\n" + yaml}) {
    const absl::StatusOr<Snapshot> snapshot = LoadSnapshot(dir.Write("dump", text));
    ASSERT_TRUE(snapshot.ok()) << snapshot.status();
    EXPECT_TRUE(snapshot->kinds == AllKinds());
    ExpectSampleCluster(snapshot->cluster);
  }
}

TEST(Snapshot, ReadsEachShapeOfDump) {
  const std::string a = PodJson("a");
  const std::string b = PodJson("b");
  const std::string foreign =
      R"({"apiVersion": "example.com/v1", "kind": "Pod", "metadata": {"name": "c"}, "spec": 1})";
  for (
      const std::string& text : {
          a + b,
          a + "\n---\n" + b + "\n" + a,
          "[" + a + "," + b + "]",
          ListJson(a) + "\xEF\xBB\xBF" + ListJson(b + "," + foreign) + ListJson(""),
          ListJson(ListJson(a) + "," + b),
          "---\n" + a + "\n---\n" + b,
          std::string(
              R"({"kind": "PodList", "apiVersion": "v1", "items": [{"metadata": {"name": "a"}}, {"metadata": {"name": "b"}}]})"),
      }) {
    const absl::StatusOr<Snapshot> snapshot = ParseSnapshot(text);
    ASSERT_TRUE(snapshot.ok()) << snapshot.status() << "\n" << text;
    EXPECT_EQ(snapshot->cluster.pod_count(), 2) << text;
    EXPECT_NE(snapshot->cluster.FindPod(model::Symbol("default"), "b"), nullptr);
    EXPECT_TRUE(snapshot->kinds == model::Kinds{model::Kind::kPod});
  }
}

TEST(Snapshot, StreamsADumpThatIsLargerThanAnyObjectMayBe) {
  const std::string padding = R"(, "padding": ")" + std::string(kMiB, 'x') + "\"";
  std::string items = PodJson("last");
  for (int i = 0; i < 17; ++i) absl::StrAppend(&items, ",", PodJson(absl::StrCat("p", i), padding));
  EXPECT_EQ(ParseSnapshot(ListJson(items)).value().cluster.pod_count(), 18);
  EXPECT_EQ(ParseSnapshot("---\n" + ListJson(items)).value().cluster.pod_count(), 18);
}

TEST(Snapshot, HandsBackOurOwnResourcesByName) {
  const Snapshot snapshot = ParseSnapshot(R"(
- {apiVersion: &ours descheduling.evenkeel.dev/v1alpha1, kind: DeschedulingProfile, metadata: {name: z}}
- {apiVersion: *ours, kind: DeschedulingProfile, metadata: {name: a}, spec: {order: 2}}
- {apiVersion: *ours, kind: DeschedulingPolicy, metadata: {name: default}}
)")
                                .value();
  ASSERT_EQ(snapshot.profiles.size(), 2);
  EXPECT_THAT(snapshot.profiles[0].json, HasSubstr(R"("spec":{"order":2})"));
  EXPECT_EQ(snapshot.policies.size(), 1);
}

TEST(Snapshot, RefusesWhatItCannotReadWhole) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "no Kubernetes objects"},
      {"NAME READY\nweb 1/1\n", "expected the output of kubectl get"},
      {"{}", "no apiVersion and kind"},
      {ListJson(PodJson("a")).substr(0, 70), "cut short"},
      {"apiVersion: v1\nitems:\n- " + PodJson("a") + "\n", "cut short"},
      {"{\n\"a\": 1,\n}", "line 3: not valid JSON"},
      {R"({"kind": "PodList", "apiVersion": "v1", "metadata": {"continue": "x"}, "items": []})", "one page"},
      {PodJson(""), "metadata.name is missing"},
      {PodJson("a", R"(, "spec": {"containers": [{"resources": {"requests": {"cpu": "1 core"}}}]})"),
       "Pod a: spec.containers[0].resources.requests[cpu]: expected a quantity"},
      {PodJson("a", R"(, "spec": {"priority": 99999999999})"), "spec.priority: expected a whole number"},
      {PodJson("a", R"(, "status": {"startTime": "today"})"), "status.startTime: expected a time"},
      {"apiVersion: v1\nkind: Node\nmetadata: {name: a, labels: {v: 1.10}}", "labels[v]: expected text, in quotes"},
      {std::string(100'000, '['), "levels deep"},
      {"a: " + std::string(100'000, '['), "levels deep"},
      {"{\"a\": \"" + std::string(kMaxObjectBytes + kMiB, 'x'), "limit of 16 MiB"},
      {"a: " + std::string(kMaxObjectBytes + kMiB, 'x'), "limit of 16 MiB"},
  };
  for (const auto& [text, words] : cases) EXPECT_THAT(ParseSnapshot(text).status().message(), HasSubstr(words));
}

TEST(Snapshot, NamesAFileThatItCannotUse) {
  const ScratchDir dir;
  EXPECT_THAT(LoadSnapshot(dir.path() + "/none").status().message(), HasSubstr("/none: No such file"));
  EXPECT_THAT(LoadSnapshot(dir.path()).status().message(), HasSubstr("Is a directory"));
  const std::string huge = dir.Write("huge", "");
  std::filesystem::resize_file(huge, kMaxDumpBytes + 1);
  EXPECT_THAT(LoadSnapshot(huge).status().message(), HasSubstr("limit of 8192 MiB"));
}

TEST(ParseObject, AWholeNumberMayHaveAPoint) {
  const auto pod = [](const std::string& priority) {
    return ParseObject(PodJson("a", R"(, "spec": {"priority": )" + priority + "}"));
  };
  EXPECT_EQ(std::get<model::Pod>(pod("3.0").value()).spec->extras->priority, 3);
  EXPECT_FALSE(pod("3.5").ok());
}

TEST(ParseObject, AnInfeasibleResizeHoldsOnlyWhatWasGranted) {
  const auto cpu_while = [](const std::string& reason) {
    return std::get<model::Pod>(ParseObject(R"(
apiVersion: v1
kind: Pod
metadata: {name: a}
spec: {containers: [{name: c, resources: {requests: {cpu: 8}}}]}
status:
  containerStatuses: [{name: c, resources: {requests: {cpu: 1}}}]
  conditions: [{type: PodResizePending, status: "True", reason: )" +
                                            reason + "}]")
                                    .value())
        .demand()
        .requests.cpu;
  };
  EXPECT_EQ(cpu_while("Infeasible"), 1000);
  EXPECT_EQ(cpu_while("Deferred"), 8000);
}

TEST(ParseObject, AnIdleJobWantsNoPodsAndKeepsNoTemplate) {
  for (const std::string state : {"suspend: true}", "}\nstatus: {conditions: [{type: Complete, status: 'True'}]}"}) {
    const auto job =
        std::get<model::Controller>(ParseObject("apiVersion: batch/v1\nkind: Job\nmetadata: {name: a}\nspec: "
                                                "{template: {spec: {containers: [{name: c}]}}, " +
                                                state)
                                        .value());
    EXPECT_EQ(job.replicas, 0);
    EXPECT_TRUE(job.template_spec.empty());
  }
}

}  // namespace
}  // namespace evenkeel::kube
