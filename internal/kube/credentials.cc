#include "internal/kube/credentials.h"

#include <unistd.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "internal/kube/api_error.h"
#include "internal/kube/input.h"
#include "internal/kube/json_message.h"
#include "internal/kube/proto/client.pb.h"
#include "internal/kube/status_macros.h"
#include "internal/kube/subprocess.h"

namespace evenkeel::kube {
namespace {

constexpr absl::Duration kRereadPeriod = absl::Seconds(50);

absl::StatusOr<std::string> ReadTokenFile(const std::string& path) {
  const absl::StatusOr<std::string> token = ReadSmallFile(path);
  if (!token.ok()) return HideName(token.status(), path, "the token file");
  absl::StatusOr<std::string> header = BearerHeader(*token);
  KUBE_RETURN_IF_ERROR(Annotate(header.status(), path));
  return header;
}

absl::StatusOr<KeyPair> ReadKeyPair(const User& user) {
  KeyPair pair;
  KUBE_ASSIGN_OR_RETURN(pair.certificate, ReadSmallFile(user.certificate_file));
  KUBE_ASSIGN_OR_RETURN(pair.key, ReadSmallFile(user.key_file));
  return pair;
}

Command PluginCommand(const ExecPlugin& plugin) {
  Command command{
      .argv = plugin.args, .env = plugin.env, .share_stdin = plugin.interactive && isatty(STDIN_FILENO) == 1};
  command.argv.insert(command.argv.begin(), plugin.command);
  command.env.emplace_back("KUBERNETES_EXEC_INFO",
                           absl::StrFormat(R"({"kind":"ExecCredential","apiVersion":"%s","spec":{"interactive":%s%s}})",
                                           plugin.api_version, command.share_stdin ? "true" : "false",
                                           plugin.cluster_info.empty() ? "" : ",\"cluster\":" + plugin.cluster_info));
  return command;
}

}  // namespace

absl::StatusOr<std::string> BearerHeader(absl::string_view token) {
  token = absl::StripAsciiWhitespace(token);
  if (token.empty()) return absl::InvalidArgumentError("the token is empty");
  if (!std::all_of(token.begin(), token.end(), absl::ascii_isprint)) {
    return absl::InvalidArgumentError("the token holds a line break or another character that cannot be sent");
  }
  return absl::StrCat("Bearer ", token);
}

absl::StatusOr<Credential> Credentials::Get(absl::Duration timeout, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const absl::Duration deadline = clock_.Uptime() + timeout;
  const auto patience = absl::ToChronoNanoseconds(std::min(timeout, absl::Hours(1)));
  if (!refreshed_.wait_for(lock, stop, patience, [&] { return !refreshing_; })) {
    return absl::UnauthenticatedError("the credentials are still being renewed");
  }
  if (clock_.Uptime() < cached_.good_until) return cached_.credential;

  refreshing_ = true;
  const Credential previous = cached_.credential;
  lock.unlock();
  const absl::StatusOr<Cached> fresh = user_.exec ? RunPlugin(deadline - clock_.Uptime(), stop) : ReadFiles(previous);
  lock.lock();
  refreshing_ = false;
  refreshed_.notify_all();
  if (!fresh.ok()) {
    return absl::UnauthenticatedError(
        absl::StrCat(user_.exec ? "credential plugin " + Printable(user_.exec->command) : "credentials", ": ",
                     Printable(fresh.status().message())));
  }
  cached_ = *fresh;
  return cached_.credential;
}

void Credentials::Reject(const Credential& credential) {
  const std::lock_guard lock(mutex_);
  if (cached_.credential == credential) cached_.good_until = -absl::InfiniteDuration();
}

// A file can be missing for a moment while it is replaced, so what was read before stays in use.
absl::StatusOr<Credentials::Cached> Credentials::ReadFiles(const Credential& previous) const {
  Cached fresh{previous, clock_.Uptime() + kRereadPeriod};
  std::string& authorization = fresh.credential.authorization;
  if (!user_.token_file.empty()) {
    const absl::StatusOr<std::string> header = ReadTokenFile(user_.token_file);
    if (!header.ok() && authorization.empty() && user_.token.empty()) return header.status();
    authorization = header.value_or(authorization);
  }
  if (authorization.empty() && !user_.token.empty()) {
    KUBE_ASSIGN_OR_RETURN(authorization, BearerHeader(user_.token));
  }
  if (authorization.empty() && !user_.username.empty()) {
    authorization = "Basic " + absl::Base64Escape(absl::StrCat(user_.username, ":", user_.password));
  }
  if (!user_.certificate_file.empty()) {
    const absl::StatusOr<KeyPair> pair = ReadKeyPair(user_);
    if (!pair.ok() && previous.certificate.key.empty()) return pair.status();
    fresh.credential.certificate = pair.value_or(previous.certificate);
  }
  return fresh;
}

absl::StatusOr<Credentials::Cached> Credentials::RunPlugin(absl::Duration timeout, const std::stop_token& stop) const {
  const ExecPlugin& plugin = *user_.exec;
  const absl::StatusOr<std::string> output = RunCommand(PluginCommand(plugin), timeout, stop);
  if (absl::IsNotFound(output.status())) return absl::NotFoundError("it is not installed. " + plugin.install_hint);
  KUBE_RETURN_IF_ERROR(output.status());

  wire::ExecCredential answer;
  // The parser's error could quote the output, which is a secret.
  if (!ParseMessage(*output, answer).ok() || answer.kind() != "ExecCredential" ||
      answer.api_version() != plugin.api_version) {
    return absl::InvalidArgumentError("its output is not an ExecCredential of " + plugin.api_version);
  }
  const wire::ExecCredential::Result& result = answer.status();
  if (result.client_certificate_data().empty() != result.client_key_data().empty() ||
      (result.token().empty() && result.client_key_data().empty())) {
    return absl::InvalidArgumentError("it must give a token, or a certificate with its key");
  }
  Cached fresh{{.certificate = {result.client_certificate_data(), result.client_key_data()}}, absl::InfiniteDuration()};
  if (!result.token().empty()) {
    KUBE_ASSIGN_OR_RETURN(fresh.credential.authorization, BearerHeader(result.token()));
  }
  if (result.has_expiration_timestamp()) {
    fresh.good_until =
        clock_.Uptime() + (absl::FromUnixSeconds(result.expiration_timestamp().seconds()) - clock_.Now());
  }
  return fresh;
}

}  // namespace evenkeel::kube
