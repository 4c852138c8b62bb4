#include "internal/report/report.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "internal/report/page.h"
#include "internal/testing/builders.h"

namespace evenkeel::report {
namespace {

using model::Symbol;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

int64_t Lines(const std::string& text) { return std::ranges::count(text, '\n'); }

// Every workload has two pods on the node of its number, and one of them moves to the next node.
class ReportTest : public ::testing::Test {
 protected:
  void Build(int node_count, int workload_count) {
    std::vector<testing::NodeBuilder> nodes;
    std::vector<testing::WorkloadBuilder> workloads;
    nodes.reserve(node_count);
    workloads.reserve(workload_count);
    for (int i = 0; i < node_count; ++i) {
      nodes.push_back(testing::NodeBuilder(absl::StrCat("n", i)).Zone(absl::StrCat("z", i % 3)));
    }
    for (int i = 0; i < workload_count; ++i) {
      workloads.push_back(testing::WorkloadBuilder(absl::StrCat("w", i)).On(absl::StrCat("n", i), 2).Requests("cpu=4"));
    }
    cluster_ = testing::MakeCluster(nodes, workloads);
    profile_.name = "even";
    profile_.policy = std::make_shared<framework::Policy>(framework::Policy{.name = "default"});
    stage_.name = "removeDuplicates";
    plan_.profiles = {{.profile = &profile_, .planned = workload_count}};
    for (int i = 0; i < workload_count; ++i) {
      const model::Pod* pod = cluster_.FindPod(Symbol("default"), absl::StrCat("w", i, "-0"));
      plan_.moves.push_back({.profile = &profile_,
                             .stage = &stage_,
                             .pod = pod,
                             .workload = model::WorkloadOf(cluster_, *pod),
                             .reason = "shares its node",
                             .from = pod->node_name,
                             .to = Symbol(absl::StrCat("n", i + 1))});
    }
  }

  void BlockAll() {
    for (const framework::Move& move : plan_.moves) {
      plan_.blocked.push_back(
          {&profile_, &stage_, move.workload, budget::Cause::kNoPlace, "no room", move.pod->name.str(), 1});
      ++plan_.profiles[0].blocked_pods;
    }
  }

  std::string Text(const Style& style = {}) {
    std::string text;
    Render(Summarize(cluster_, plan_), style, [&](absl::string_view piece) { absl::StrAppend(&text, piece); });
    return text;
  }

  model::Cluster cluster_;
  framework::Profile profile_;
  framework::Stage stage_;
  framework::Plan plan_;
};

TEST_F(ReportTest, DrawsBeforeAndAfter) {
  Build(2, 1);
  EXPECT_EQ(Text(), R"(Plan: 1 eviction from 1 workload, in 1 wave. Nothing is blocked.
Cluster: 2 nodes, 2 pods.

  PROFILE  POLICY   MODE    EVICTIONS  BLOCKED
  even     default  DryRun          1        0

Pods per zone
  ZONE  NODES  BEFORE                   AFTER
  z0        1  ████████████████████  2  ██████████░░░░░░░░░░  1  -1
  z1        1  ░░░░░░░░░░░░░░░░░░░░  0  ██████████░░░░░░░░░░  1  +1

Node utilization (requests)
  NODE  CPU BEFORE     CPU AFTER      MEMORY BEFORE  MEMORY AFTER   PODS
  n0    ████░░░░  50%  ██░░░░░░  25%  ░░░░░░░░   0%  ░░░░░░░░   0%  2 → 1
  n1    ░░░░░░░░   0%  ██░░░░░░  25%  ░░░░░░░░   0%  ░░░░░░░░   0%  0 → 1

Moves
  default/ReplicaSet/w0: 1 eviction (zones: z0 2 → 1, z1 0 → 1)
    removeDuplicates in profile even
    WAVE  POD   FROM  TO  REASON
       1  w0-0  n0    n1  shares its node
)");
}

TEST_F(ReportTest, StaysShortAtFiveThousandNodesUnlessAskedForAll) {
  Build(5000, 1000);
  BlockAll();
  const std::string text = Text();
  EXPECT_LT(Lines(text), 150);
  EXPECT_THAT(text, AllOf(StartsWith("Plan: 1,000 evictions from 1,000 workloads"), HasSubstr("Nodes by utilization"),
                          HasSubstr("990 more workloads (see --all)"), HasSubstr("NoPlace  1,000")));
  const std::string all = Text({.all = true});
  EXPECT_THAT(all, AllOf(HasSubstr("\n  n4999 "), HasSubstr(" w999-0 "), Not(HasSubstr("see --all"))));
}

TEST_F(ReportTest, WritesALongPlanInSmallPiecesThatMakeOneDocument) {
  Build(2000, 1500);
  const std::string text = Text({.format = Format::kJson});
  const nlohmann::json parsed = nlohmann::json::parse(text);
  EXPECT_EQ(parsed.at("moves").size(), 1500);
  EXPECT_TRUE(text == parsed.dump(2) + "\n");
  for (const Format format : {Format::kJson, Format::kYaml}) {
    size_t longest = 0;
    Render(Summarize(cluster_, plan_), {.format = format},
           [&](absl::string_view piece) { longest = std::max(longest, piece.size()); });
    EXPECT_LT(longest, 70'000);
  }
}

TEST_F(ReportTest, AReasonThatWouldWrapGetsALineOfItsOwn) {
  Build(2, 1);
  plan_.moves[0].reason = std::string(105, 'x');
  EXPECT_THAT(Text(), HasSubstr("First because: " + plan_.moves[0].reason + "\n    WAVE  POD   FROM  TO\n"));
  EXPECT_THAT(Text({.all = true}), HasSubstr("n1  " + plan_.moves[0].reason));
}

TEST_F(ReportTest, ClusterTextCannotSteerTheTerminal) {
  Build(2, 1);
  plan_.moves[0].reason =
      "a\033[2Jb\rc\nd\xC2\x9B"
      "e\x9B";
  for (const Format format : {Format::kTable, Format::kJson, Format::kYaml}) {
    const std::string text = Text({.format = format});
    for (const char* control : {"\033", "\r", "\nd", "\x9B"}) EXPECT_THAT(text, Not(HasSubstr(control)));
    EXPECT_THAT(text, HasSubstr("[2Jb"));
  }
  EXPECT_THAT(Text({.color = true}), AllOf(StartsWith("\033[1mPlan: "), Not(HasSubstr("\033[2J"))));
}

TEST_F(ReportTest, CountsOnlyTheNamespaceThatIsAskedFor) {
  Build(3, 2);
  plan_.moves[1].workload.ns = Symbol("other");
  BlockAll();
  const PlanReport report = Summarize(cluster_, plan_, Symbol("other"));
  EXPECT_EQ(report.moves.size(), 1);
  EXPECT_EQ(report.blocked_pods, 1);
  EXPECT_EQ(report.profiles[0].planned, 1);
}

TEST_F(ReportTest, ExplanationGroupsTheNodesThatRefuse) {
  Build(6, 1);
  framework::Explanation explanation{.workload = plan_.moves[0].workload};
  explanation.opinions = {{&profile_, &stage_, framework::Opinion::Verdict::kBlocked, "shares its node",
                           budget::Refusal{budget::Cause::kNoGain, "it would come back"}}};
  explanation.nodes = {{Symbol("n0"), "", 500, true}, {Symbol("n1"), "cordoned"}};
  for (const char* node : {"n2", "n3", "n4", "n5"}) explanation.nodes.push_back({Symbol(node), "insufficient cpu"});
  EXPECT_EQ(Render(ExplainReport{cluster_, *plan_.moves[0].pod, explanation}, {}),
            R"(Pod default/w0-0 should move and cannot: it would come back.
Running and Ready on n0 in zone z0; part of default/ReplicaSet/w0.

Profile even (DryRun)
  removeDuplicates wants it moved, but is blocked
    Why: shares its node
    Held: it would come back

Where a replacement would land if it were evicted now
  NODE  ZONE  SCORE
  n0    z0      500  the scheduler's choice; where it is now

Nodes that would refuse it
  4 nodes: insufficient cpu
    n2, n3, n4, ...
  1 node: cordoned
    n1
)");
}

TEST(Bar, ShowsAnythingAboveZeroAndStopsAtFull) {
  EXPECT_EQ(Bar(0, 4), "░░░░");
  EXPECT_EQ(Bar(0.01, 4), "█░░░");
  EXPECT_EQ(Bar(7, 4), "████");
}

}  // namespace
}  // namespace evenkeel::report
