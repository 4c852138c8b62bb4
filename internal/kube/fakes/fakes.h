#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "internal/kube/client.h"

// Stand-ins for time and the network, for tests. All are thread-safe.
namespace evenkeel::kube {

// Time passes only by Advance and Sleep, which returns at once.
class FakeClock final : public Clock {
 public:
  absl::Time Now() const override { return absl::FromUnixSeconds(1'700'000'000) + Uptime(); }
  absl::Duration Uptime() const override { return absl::Microseconds(microseconds_.load()); }
  bool Sleep(absl::Duration duration, const std::stop_token& stop) override {
    Advance(duration);
    return !stop.stop_requested();
  }
  void Advance(absl::Duration duration) { microseconds_ += absl::ToInt64Microseconds(duration); }

 private:
  std::atomic<int64_t> microseconds_ = 0;
};

// Answers requests from a function.
class FakeServer {
 public:
  using Handler = std::function<absl::StatusOr<HttpResponse>(const HttpRequest&)>;

  explicit FakeServer(Handler handler) : handler_(std::move(handler)) {}

  // It must not outlive the server.
  std::unique_ptr<Client> NewClient(const ClientOptions& options = {}, User user = {});
  std::vector<HttpRequest> requests() const;

  // A stream gives its answer's body and ends. A watch stays open after that: until its timeoutSeconds are over, it
  // gives what is pushed for a target that contains `resource`.
  void Push(const std::string& resource, std::string bytes);

 private:
  class FakeTransport;
  class FakeStream;

  const Handler handler_;
  mutable std::mutex mutex_;
  std::condition_variable_any pushed_;
  std::vector<HttpRequest> requests_;
  std::deque<std::pair<std::string, std::string>> waiting_;
};

// Empty if the request lacks that header.
std::string HeaderOf(const HttpRequest& request, absl::string_view name);

// A new folder that is removed with this object.
class ScratchDir {
 public:
  ScratchDir();
  ~ScratchDir() { std::filesystem::remove_all(path_); }

  const std::string& path() const { return path_; }
  // Makes the folders on the way, lets the owner run the file, and returns its path.
  std::string Write(const std::string& name, absl::string_view text) const;

 private:
  std::string path_;
};

// Polls `condition` for up to a minute.
[[nodiscard]] bool BecomesTrue(absl::FunctionRef<bool()> condition);

}  // namespace evenkeel::kube
