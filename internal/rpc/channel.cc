#include "internal/rpc/channel.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "api/plugin/v1alpha1/plugin.grpc.pb.h"
#include "api/plugins.pb.h"
#include "internal/kube/input.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::rpc {
namespace {

constexpr int kMaxAnswerBytes = 4 << 20;
constexpr size_t kMaxErrorBytes = 256;

class GrpcChannel final : public Channel {
 public:
  explicit GrpcChannel(const std::shared_ptr<grpc::Channel>& channel) : stub_(channel) {}

  absl::Status Call(const wire::VetoRequest& request, wire::VetoResponse& response, absl::Duration timeout,
                    const std::stop_token& stop) override {
    return Within(timeout, stop, [&](grpc::ClientContext* context) { return stub_.Veto(context, request, &response); });
  }

  absl::Status Call(const wire::ProposeRequest& request, wire::ProposeResponse& response, absl::Duration timeout,
                    const std::stop_token& stop) override {
    return Within(timeout, stop,
                  [&](grpc::ClientContext* context) { return stub_.Propose(context, request, &response); });
  }

 private:
  static absl::Status Within(absl::Duration timeout, const std::stop_token& stop,
                             const std::function<grpc::Status(grpc::ClientContext*)>& call) {
    grpc::ClientContext context;
    context.set_deadline(absl::ToChronoTime(absl::Now() + timeout));
    const std::stop_callback cancel(stop, [&context] { context.TryCancel(); });
    const grpc::Status status = call(&context);
    // The two libraries number their codes alike. The message is the service's, and may be any bytes.
    return {static_cast<absl::StatusCode>(status.error_code()),
            absl::CHexEscape(status.error_message().substr(0, kMaxErrorBytes))};
  }

  wire::Plugin::Stub stub_;
};

absl::StatusOr<std::string> ReadPem(const std::string& path) {
  if (path.empty()) return std::string();
  KUBE_ASSIGN_OR_RETURN(std::string text, kube::ReadSmallFile(path));
  // gRPC would take an empty list of authorities to mean the system's.
  if (!absl::StrContains(text, "-----BEGIN ")) return absl::InvalidArgumentError(path + " is not a PEM file");
  return text;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Channel>> DialGrpc(const api::RemoteArgs& args) {
  grpc::ChannelArguments settings;
  settings.SetMaxReceiveMessageSize(kMaxAnswerBytes);
  // A new channel must not inherit an old one's reconnection back-off.
  settings.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Only the profile says where and how to connect: neither the environment nor a DNS record does.
  settings.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  settings.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  if (absl::StartsWith(args.address(), "unix:/")) {
    return std::make_unique<GrpcChannel>(
        grpc::CreateCustomChannel(args.address(), grpc::InsecureChannelCredentials(), settings));
  }

  grpc::SslCredentialsOptions tls;
  KUBE_ASSIGN_OR_RETURN(tls.pem_root_certs, ReadPem(args.tls().ca_file()));
  KUBE_ASSIGN_OR_RETURN(tls.pem_cert_chain, ReadPem(args.tls().cert_file()));
  KUBE_ASSIGN_OR_RETURN(tls.pem_private_key, ReadPem(args.tls().key_file()));
  if (!args.tls().server_name().empty()) settings.SetSslTargetNameOverride(args.tls().server_name());
  return std::make_unique<GrpcChannel>(
      grpc::CreateCustomChannel("dns:///" + args.address(), grpc::SslCredentials(tls), settings));
}

}  // namespace evenkeel::rpc
