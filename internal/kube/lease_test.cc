#include "internal/kube/lease.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "internal/kube/fakes/fakes.h"

namespace evenkeel::kube {
namespace {

using testing::HasSubstr;

class LeaseTest : public testing::Test {
 protected:
  absl::StatusOr<HttpResponse> Serve(const HttpRequest& request) {
    if (refusal_ != 0) return HttpResponse{.code = refusal_, .body = "refused"};
    if (request.method == "GET") return HttpResponse{.code = stored_.empty() ? 404 : 200, .body = stored_};
    if (conflict_) return HttpResponse{.code = 409};
    stored_ = request.body;
    clock_.Advance(write_takes_);
    return HttpResponse{.code = 200, .body = stored_};
  }
  void After(int seconds, LeaderElector& elector) {
    clock_.Advance(absl::Seconds(seconds));
    elector.Step();
  }

  std::string stored_;
  int refusal_ = 0;
  bool conflict_ = false;
  absl::Duration write_takes_;
  int changes_ = 0;
  FakeClock clock_;
  FakeServer server_{[this](const HttpRequest& request) { return Serve(request); }};
  const std::unique_ptr<Client> client_ = server_.NewClient({.clock = &clock_});
  LeaderElector a_{*client_, {.ns = "ops", .identity = "a", .on_change = [this] { ++changes_; }}};
  LeaderElector b_{*client_, {.ns = "ops", .identity = "b"}};
};

TEST_F(LeaseTest, AStandbyWaitsWhileTheLeaderRenews) {
  for (int i = 0; i < 20; ++i) {
    After(2, a_);
    After(0, b_);
    ASSERT_TRUE(a_.IsLeader());
    ASSERT_FALSE(b_.IsLeader());
  }
  EXPECT_EQ(a_.term(), 1);
  EXPECT_EQ(changes_, 1);
  EXPECT_THAT(stored_, HasSubstr(R"("renewTime":"2023-11-14T22:14:00.000000Z")"));
}

TEST_F(LeaseTest, LeadershipRunsFromWhenTheRenewalWasSent) {
  write_takes_ = absl::Seconds(3);
  a_.Step();
  EXPECT_EQ(a_.Remaining(), absl::Seconds(7));
  clock_.Advance(absl::Seconds(7));  // As if frozen: no step runs.
  EXPECT_FALSE(a_.IsLeader());
}

TEST_F(LeaseTest, AStandbyWaitsTheFullDurationByItsOwnClockAndTheOldLeaderCanReturn) {
  a_.Step();
  After(3600, b_);
  After(14, b_);
  EXPECT_FALSE(b_.IsLeader());
  After(1, b_);
  EXPECT_TRUE(b_.IsLeader());
  EXPECT_THAT(stored_, HasSubstr(R"("leaseTransitions":1)"));

  After(0, a_);
  EXPECT_FALSE(a_.IsLeader());
  After(15, a_);
  EXPECT_TRUE(a_.IsLeader());
  EXPECT_EQ(a_.term(), 2);
  EXPECT_EQ(changes_, 3);
}

TEST_F(LeaseTest, OnlyTheHolderReleasesAndThenTheStandbyTakesOverAtOnce) {
  a_.Step();
  b_.Step();
  b_.Stop();
  EXPECT_THAT(stored_, HasSubstr(R"("holderIdentity":"a")"));
  a_.Stop();
  EXPECT_FALSE(a_.IsLeader());
  b_.Step();
  EXPECT_TRUE(b_.IsLeader());
}

TEST_F(LeaseTest, DeletingTheLeaseDoesNotMakeTwoLeaders) {
  a_.Step();
  b_.Step();
  stored_.clear();
  After(1, b_);
  After(13, b_);
  EXPECT_FALSE(b_.IsLeader());
  After(2, b_);
  EXPECT_TRUE(b_.IsLeader());
  EXPECT_FALSE(a_.IsLeader());
}

TEST_F(LeaseTest, LosingARaceIsNoErrorAndNoLeadership) {
  conflict_ = true;
  a_.Step();
  EXPECT_FALSE(a_.IsLeader());
  EXPECT_TRUE(a_.error().ok());
}

TEST_F(LeaseTest, RidesOutShortFailuresAndReportsThem) {
  a_.Step();
  refusal_ = 403;
  After(9, a_);
  EXPECT_TRUE(a_.IsLeader());
  EXPECT_EQ(a_.error(), absl::PermissionDeniedError("lease ops/evenkeel: refused (HTTP 403)"));
  After(1, a_);
  EXPECT_FALSE(a_.IsLeader());
  refusal_ = 0;
  After(1, a_);
  EXPECT_TRUE(a_.IsLeader());
  EXPECT_EQ(a_.term(), 2);
}

TEST_F(LeaseTest, RefusesTimesThatWouldAllowTwoLeaders) {
  LeaderElector elector(*client_, {.ns = "ops", .duration = absl::Seconds(10)});
  elector.Step();
  EXPECT_FALSE(elector.IsLeader());
  EXPECT_TRUE(absl::IsInvalidArgument(elector.error()));
}

}  // namespace
}  // namespace evenkeel::kube
