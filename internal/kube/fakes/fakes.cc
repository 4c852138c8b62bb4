#include "internal/kube/fakes/fakes.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::kube {

class FakeServer::FakeStream final : public HttpStream {
 public:
  FakeStream(FakeServer& server, std::string target, HttpResponse response, std::stop_token stop)
      : server_(server), target_(std::move(target)), response_(std::move(response)), stop_(std::move(stop)) {
    constexpr absl::string_view kKey = "timeoutSeconds=";
    const size_t at = target_.find(kKey.data());
    if (at != std::string::npos && response_.ok())
      end_ += std::chrono::seconds(std::stoi(target_.substr(at + kKey.size())));
    body_ = std::exchange(response_.body, "");
  }

  const HttpResponse& head() const override { return response_; }

  absl::StatusOr<std::string> Read() override {
    if (!body_.empty()) return std::exchange(body_, "");
    std::unique_lock lock(server_.mutex_);
    auto& waiting = server_.waiting_;
    const auto ours = [&] {
      return std::ranges::find_if(waiting, [&](const auto& entry) { return absl::StrContains(target_, entry.first); });
    };
    const bool any = server_.pushed_.wait_until(lock, stop_, end_, [&] { return ours() != waiting.end(); });
    if (stop_.stop_requested()) return absl::CancelledError("cancelled");
    if (!any) return "";
    std::string bytes = ours()->second;
    waiting.erase(ours());
    return bytes;
  }

 private:
  FakeServer& server_;
  const std::string target_;
  HttpResponse response_;
  std::string body_;
  const std::stop_token stop_;
  std::chrono::steady_clock::time_point end_ = std::chrono::steady_clock::now();
};

class FakeServer::FakeTransport final : public Transport {
 public:
  explicit FakeTransport(FakeServer& server) : server_(server) {}

  absl::StatusOr<HttpResponse> Send(const HttpRequest& request, const std::stop_token& stop) override {
    if (stop.stop_requested()) return absl::CancelledError("cancelled");
    {
      const std::lock_guard lock(server_.mutex_);
      server_.requests_.push_back(request);
    }
    return server_.handler_(request);
  }

  absl::StatusOr<std::unique_ptr<HttpStream>> Open(const HttpRequest& request, const std::stop_token& stop) override {
    KUBE_ASSIGN_OR_RETURN(HttpResponse response, Send(request, stop));
    return std::make_unique<FakeStream>(server_, request.target, std::move(response), stop);
  }

  absl::Status SetClientCertificate(const KeyPair&) override { return absl::OkStatus(); }

 private:
  FakeServer& server_;
};

std::unique_ptr<Client> FakeServer::NewClient(const ClientOptions& options, User user) {
  return std::make_unique<Client>(std::make_unique<FakeTransport>(*this), std::move(user), options);
}

std::vector<HttpRequest> FakeServer::requests() const {
  const std::lock_guard lock(mutex_);
  return requests_;
}

void FakeServer::Push(const std::string& resource, std::string bytes) {
  const std::lock_guard lock(mutex_);
  waiting_.emplace_back(resource, std::move(bytes));
  pushed_.notify_all();
}

std::string HeaderOf(const HttpRequest& request, absl::string_view name) {
  for (const auto& [key, value] : request.headers) {
    if (key == name) return value;
  }
  return "";
}

ScratchDir::ScratchDir() : path_(std::filesystem::temp_directory_path() / "evenkeel-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) std::abort();
}

std::string ScratchDir::Write(const std::string& name, absl::string_view text) const {
  const std::filesystem::path file = std::filesystem::path(path_) / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << text;
  std::filesystem::permissions(file, std::filesystem::perms::owner_all);
  return file;
}

bool BecomesTrue(absl::FunctionRef<bool()> condition) {
  const absl::Duration deadline = SystemClock().Uptime() + absl::Minutes(1);
  while (!condition()) {
    if (SystemClock().Uptime() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(2));
  }
  return true;
}

}  // namespace evenkeel::kube
