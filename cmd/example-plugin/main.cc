// A gRPC plugin with both roles, to copy from. It needs nothing of Evenkeel but plugin.proto.
//
// It refuses to move a pod if the pod or its node has the label that the parameter `keepLabel` names, and proposes to
// move one if either has the label that `moveLabel` names.
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "api/plugin/v1alpha1/plugin.grpc.pb.h"

namespace {

namespace wire = evenkeel::plugin::v1alpha1;
using Nodes = google::protobuf::Map<std::string, wire::Node>;

// Answers are cheap here, and a changed label should soon take effect.
constexpr int kAskAgainSeconds = 2;

// Says who has the label that `parameter` names. Empty if neither the pod nor its node does.
std::string FindLabel(const wire::Caller& caller, const std::string& parameter, const wire::Pod& pod,
                      const Nodes& nodes) {
  if (!caller.parameters().contains(parameter)) return "";
  const std::string& label = caller.parameters().at(parameter);
  if (pod.labels().contains(label)) return "the pod has the label " + label;
  if (nodes.contains(pod.node()) && nodes.at(pod.node()).labels().contains(label)) {
    return "node " + pod.node() + " has the label " + label;
  }
  return "";
}

class LabelPlugin final : public wire::Plugin::Service {
  grpc::Status Veto(grpc::ServerContext* /*context*/, const wire::VetoRequest* request,
                    wire::VetoResponse* response) override {
    for (const wire::Move& move : request->moves()) {
      wire::Verdict& verdict = (*response->mutable_verdicts())[move.pod().uid()];
      verdict.set_reason(FindLabel(request->caller(), "keepLabel", move.pod(), request->nodes()));
      verdict.set_allow(verdict.reason().empty());
    }
    response->set_ask_again_seconds(kAskAgainSeconds);
    return grpc::Status::OK;
  }

  grpc::Status Propose(grpc::ServerContext* /*context*/, const wire::ProposeRequest* request,
                       wire::ProposeResponse* response) override {
    for (const wire::Pod& pod : request->pods()) {
      const std::string reason = FindLabel(request->caller(), "moveLabel", pod, request->nodes());
      if (reason.empty()) continue;
      wire::Proposal& proposal = *response->add_proposals();
      proposal.set_uid(pod.uid());
      proposal.set_reason(reason);
    }
    response->set_ask_again_seconds(kAskAgainSeconds);
    return grpc::Status::OK;
  }
};

std::string Contents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// `files` are the certificate, its key and, if clients must show a certificate, their authority.
std::shared_ptr<grpc::ServerCredentials> Tls(const std::vector<std::string>& files) {
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({Contents(files[1]), Contents(files[0])});
  if (files.size() == 3) {
    tls.pem_root_certs = Contents(files[2]);
    tls.client_certificate_request = GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
  }
  return grpc::SslServerCredentials(tls);
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> args(argv + 1, argv + argc);
  const bool on_socket = args.size() == 1 && args[0].starts_with("unix:/");
  if (!on_socket && args.size() != 3 && args.size() != 4) {
    std::cerr << "usage: example-plugin unix:/PATH\n       example-plugin HOST:PORT CERT KEY [CLIENT_CA]\n";
    return 1;
  }
  LabelPlugin plugin;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(args[0],
                           on_socket ? grpc::InsecureServerCredentials() : Tls({args.begin() + 1, args.end()}));
  builder.SetMaxReceiveMessageSize(64 << 20);  // A thousand nodes with all their labels can pass the default.
  builder.RegisterService(&plugin);
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (server == nullptr) {
    std::cerr << "cannot listen on " << args[0] << "\n";
    return 1;
  }
  std::cout << "listening on " << args[0] << std::endl;
  server->Wait();
  return 0;
}
