// The client, the cache, the lease and eviction against a real API server, without the operator.

#include <gtest/gtest-spi.h>

#include "absl/strings/str_format.h"
#include "e2e/harness/fixture.h"
#include "e2e/harness/proxy.h"
#include "internal/cache/cache.h"
#include "internal/cache/load.h"
#include "internal/kube/evict.h"
#include "internal/kube/fakes/sample_cluster.h"
#include "internal/kube/lease.h"

namespace evenkeel::e2e {
namespace {

using kube::EvictionOutcome;
using model::Kind;
using testing::HasSubstr;

std::unique_ptr<kube::Client> Connect(const std::string& kubeconfig) {
  return kube::Client::Connect(kube::LoadConfig({.kubeconfig = kubeconfig}).value()).value();
}

// No controller runs, so objects keep the statuses that a test gives them.
class ClientTest : public testing::Test {
 protected:
  static void SetUpTestSuite() { plane_ = new ControlPlane({.scheduler = false, .controllers = {}}); }
  static void TearDownTestSuite() { delete std::exchange(plane_, nullptr); }

  // Returns its UID.
  static std::string Create(const Json& object) {
    const auto kind = kube::FindKind(object["apiVersion"].get<std::string>(), object["kind"].get<std::string>());
    const kube::KindInfo& info = kube::InfoOf(kind.value());
    const std::string path =
        kube::Path(info.resource, info.namespaced ? object["metadata"].value("namespace", "default") : "");
    Json created = plane_->api().Create(path, object);
    if (object.contains("status")) {
      created["status"] = object["status"];
      plane_->api().Put(path + "/" + object["metadata"].value("name", "") + "/status", created);
    }
    return created["metadata"]["uid"];
  }
  static std::string CreatePod(const std::string& name) {
    return Create(Yaml(absl::StrFormat(R"({apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %s}},
        spec: {nodeName: n1, containers: [{name: c, image: i}]},
        status: {phase: Running, qosClass: BestEffort, conditions: [{type: Ready, status: "True"}]}})",
                                       name, name)));
  }
  static void CreateSpentBudget(const std::string& name, const std::string& app) {
    Create(Yaml(absl::StrFormat(R"({apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s},
        spec: {minAvailable: 1, selector: {matchLabels: {app: %s}}},
        status: {observedGeneration: 1, currentHealthy: 1, desiredHealthy: 1}})",
                                name, app)));
  }

  [[nodiscard]] static bool DrainUntil(cache::Cache& cache, absl::FunctionRef<bool()> condition) {
    return Eventually([&] { return cache.Drain(), condition(); });
  }
  static bool HasPod(const cache::Cache& cache, const std::string& name) {
    return cache.cluster().FindPod(model::Symbol("default"), name) != nullptr;
  }

  static inline ControlPlane* plane_ = nullptr;
  const std::unique_ptr<kube::Client> client_ = Connect(plane_->Kubeconfig());
};

TEST_F(ClientTest, EveryFieldReachesTheModelByWatchByListAndByKubectlsDumps) {
  cache::Cache cache(*client_, {.watch_custom_resources = false, .page_size = 1});
  cache.SetKinds(kube::AllKinds());
  ASSERT_TRUE(DrainUntil(cache, [&] { return cache.Live(kube::AllKinds()); }));
  const Json sample = Yaml(ReadFile(SourcePath("internal/kube/testdata/cluster.yaml")));
  for (const Json& object : sample["items"]) {
    Create(object);
    if (object["kind"] == "Namespace") plane_->Kubectl({"create", "serviceaccount", "default", "-n", "shop"});
  }
  const auto complete = [&] {
    testing::TestPartResultArray failures;
    const testing::ScopedFakeTestPartResultReporter catcher(&failures);
    kube::ExpectSampleCluster(cache.cluster());
    return failures.size() == 0;
  };
  if (!DrainUntil(cache, complete)) kube::ExpectSampleCluster(cache.cluster());

  kube::ExpectSampleCluster(cache::Load(*client_, kube::AllKinds()).value().cluster);
  for (const std::string format : {"json", "yaml"}) {
    const std::string dump = plane_->Kubectl(
        {"get", "-A", "-o", format, "po,no,ns,rs,sts,rc,job,pdb,svc,pvc,pv,csinode,volumeattachment,pc,cm"});
    kube::ExpectSampleCluster(kube::ParseSnapshot(dump).value().cluster);
  }
}

TEST_F(ClientTest, EvictTellsTheServersAnswersApart) {
  const auto evict = [&](const std::string& name, const std::string& uid) {
    return kube::Evict(*client_, {"default", name, uid, {}, Patiently(absl::Seconds(30))});
  };
  const std::string uid = CreatePod("free");
  EXPECT_EQ(kube::Evict(*Connect(plane_->Kubeconfig(kGuestUser)), {"default", "free", uid}).outcome,
            EvictionOutcome::kForbidden);
  EXPECT_EQ(evict("free", "another-uid").outcome, EvictionOutcome::kConflict);
  EXPECT_EQ(evict("free", uid).outcome, EvictionOutcome::kEvicted);
  EXPECT_EQ(evict("absent", uid).outcome, EvictionOutcome::kGone);

  const std::string pinned = CreatePod("pinned");
  CreateSpentBudget("first", "pinned");
  EXPECT_EQ(evict("pinned", pinned).outcome, EvictionOutcome::kBudgetExhausted);
  EXPECT_THAT(evict("pinned", pinned).message, HasSubstr("first needs 1 healthy pods"));
  CreateSpentBudget("second", "pinned");
  EXPECT_EQ(evict("pinned", pinned).outcome, EvictionOutcome::kSeveralBudgets);
}

TEST_F(ClientTest, OneElectorLeadsAndHandsOverOnStop) {
  const kube::LeaseOptions options{
      .ns = "default", .duration = absl::Hours(1), .retry_period = absl::Milliseconds(100)};
  kube::LeaderElector first(*client_, options);
  kube::LeaderElector second(*client_, options);
  first.Start();
  ASSERT_TRUE(Eventually([&] { return first.IsLeader(); })) << first.error();
  second.Step();
  EXPECT_FALSE(second.IsLeader());
  second.Start();
  first.Stop();
  EXPECT_TRUE(Eventually([&] { return second.IsLeader(); })) << second.error();
}

TEST_F(ClientTest, AStalledWatchIsNeitherFreshNorForLongLive) {
  FaultProxy proxy(*plane_);
  const auto client = Connect(plane_->Kubeconfig(kAdminUser, proxy.url()));
  cache::Cache cache(
      *client, {.watch_custom_resources = false, .watch_timeout = absl::Seconds(2), .watch_grace = absl::Seconds(2)});
  cache.SetKinds({Kind::kPod, Kind::kNode});
  ASSERT_TRUE(DrainUntil(cache, [&] { return cache.Live({Kind::kPod}) && cache.EnsureFresh(); }));

  proxy.Stall(/*only_watches=*/true);
  CreatePod("unseen");
  ASSERT_TRUE(DrainUntil(cache, [&] { return !cache.Live({Kind::kPod}) && !cache.EnsureFresh(); }));
  EXPECT_FALSE(HasPod(cache, "unseen"));
  proxy.Resume();
  ASSERT_TRUE(DrainUntil(cache, [&] { return cache.Live({Kind::kPod}) && cache.EnsureFresh(); }));
  EXPECT_TRUE(HasPod(cache, "unseen"));
}

TEST_F(ClientTest, NamesMissingRightsAndCrdsAndRecoversWhenTheyCome) {
  const auto guest = Connect(plane_->Kubeconfig(kGuestUser));
  cache::Cache forbidden(*guest, {});
  forbidden.SetKinds({Kind::kNode});
  ASSERT_TRUE(
      DrainUntil(forbidden, [&] { return forbidden.health(Kind::kNode).state == cache::Health::State::kForbidden; }));
  EXPECT_THAT(forbidden.health(Kind::kNode).message, HasSubstr("list nodes"));

  cache::Cache cache(*client_, {});
  const auto policies = kube::CustomKind::kPolicy;
  ASSERT_TRUE(DrainUntil(cache, [&] { return cache.health(policies).state == cache::Health::State::kNotInstalled; }));
  plane_->Kubectl({"apply", "--server-side", "-f", SourcePath("crds")});
  ASSERT_TRUE(DrainUntil(cache, [&] { return cache.Live({}); }));
  plane_->api().Create(kPoliciesPath, PolicyObject("default", "{}"));
  EXPECT_TRUE(DrainUntil(cache, [&] { return cache.custom(policies).contains("default") && cache.EnsureFresh(); }));
}

TEST_F(ClientTest, StopsAtAnyPointOfStarting) {
  const std::string kubeconfig = plane_->Kubeconfig();
  for (int i = 0; i < 30; ++i) {
    const auto client = Connect(kubeconfig);
    cache::Cache cache(*client, {});
    cache.SetKinds(kube::AllKinds());
    absl::SleepFor(absl::Milliseconds(3 * i));
  }
  EXPECT_TRUE(client_->Get("/version").ok());
}

}  // namespace
}  // namespace evenkeel::e2e
