#include "e2e/bench/stage.h"

#include <grpcpp/create_channel.h>

#include "absl/strings/strip.h"
#include "e2e/bench/etcd.grpc.pb.h"

namespace evenkeel::bench {
namespace {

// The API server reads JSON from etcd, and this is far quicker than asking it to create each object.
void FillEtcd(const std::string& url, const Blueprint& blueprint, Detail detail) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto etcd = etcdserverpb::KV::NewStub(grpc::CreateCustomChannel(std::string(absl::StripPrefix(url, "http://")),
                                                                        grpc::InsecureChannelCredentials(), arguments));
  etcdserverpb::TxnRequest batch;
  const auto flush = [&] {
    grpc::ClientContext context;
    context.set_wait_for_ready(true);
    context.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(2));
    etcdserverpb::TxnResponse response;
    const grpc::Status status = etcd->Txn(&context, batch, &response);
    if (!status.ok()) throw e2e::HarnessError("cannot write to etcd: " + status.error_message());
    batch.Clear();
  };
  ForEachManifest(blueprint, detail, [&](const std::string& key, const std::string& json) {
    etcdserverpb::PutRequest* put = batch.add_success()->mutable_request_put();
    put->set_key(key);
    put->set_value(json);
    if (batch.success_size() == 500) flush();
  });
  flush();
}

}  // namespace

std::unique_ptr<e2e::ControlPlane> Stage(const Blueprint& blueprint, Detail detail, bool scheduling) {
  // Compaction would make a slow list start over, and be measured twice.
  e2e::ControlPlaneOptions options{.scheduler = scheduling,
                                   .controllers = scheduling ? e2e::Args{"disruption", "replicaset"} : e2e::Args{},
                                   .api_server_args = {"--etcd-compaction-interval=0"}};
  return std::make_unique<e2e::ControlPlane>(std::move(options),
                                             [&](const std::string& url) { FillEtcd(url, blueprint, detail); });
}

}  // namespace evenkeel::bench
