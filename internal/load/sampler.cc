#include "internal/load/sampler.h"

#include <mutex>
#include <optional>
#include <thread>

#include "internal/load/history.h"

namespace evenkeel::load {

class Sampler::Poller {
 public:
  Poller(const Access& access, Provider provider, const std::function<void()>& wake)
      : clock_(access.client->clock()),
        provider_(std::move(provider)),
        thread_([this, &access, &wake](const std::stop_token& stop) {
          const std::unique_ptr<Source> source = NewSource(access, provider_);
          do {
            absl::StatusOr<Sample> sample = source->Fetch(stop);
            if (stop.stop_requested()) return;
            Record(std::move(sample));
            if (wake) wake();
          } while (clock_.Sleep(provider_.interval, stop));
        }) {}

  const Provider& provider() const { return provider_; }

  void Forget(const model::Symbol& node) {
    const std::lock_guard lock(mutex_);
    history_.Forget(node, clock_.Now());
  }

  bool Collect(framework::LoadReport& report) {
    const std::lock_guard lock(mutex_);
    if (Overdue()) history_.Add({});
    report.nodes = history_.Ranges();
    if (!new_pods_) return false;
    report.pods = *std::exchange(new_pods_, std::nullopt);
    return true;
  }

  absl::Status status() const {
    const std::lock_guard lock(mutex_);
    return status_;
  }

 private:
  // The process was frozen, or the provider is very slow: either way the samples no longer tell of the present.
  bool Overdue() const { return clock_.Uptime() - recorded_at_ > provider_.interval + kFetchTimeout; }

  void Record(absl::StatusOr<Sample> result) {
    const std::lock_guard lock(mutex_);
    status_ = result.status();
    Sample sample = std::move(result).value_or(Sample());
    if (Overdue()) history_.Add({});
    history_.Add(sample.nodes);
    new_pods_ = std::move(sample.pods);
    recorded_at_ = clock_.Uptime();
  }

  kube::Clock& clock_;
  const Provider provider_;

  mutable std::mutex mutex_;  // Guards the four below.
  History history_;
  std::optional<decltype(Sample::pods)> new_pods_;  // Handed over, not copied: a large cluster has many.
  absl::Duration recorded_at_;
  absl::Status status_;

  std::jthread thread_;
};

Sampler::Sampler(Access access, std::function<void()> wake) : access_(std::move(access)), wake_(std::move(wake)) {}

Sampler::~Sampler() = default;

void Sampler::SetProviders(const std::map<Key, Provider>& providers) {
  std::erase_if(pollers_, [&](const auto& entry) {
    const auto wanted = providers.find(entry.first);
    return wanted == providers.end() || wanted->second != entry.second->provider();
  });
  for (const auto& [key, provider] : providers) {
    if (!pollers_.contains(key)) pollers_[key] = std::make_unique<Poller>(access_, provider, wake_);
  }
}

void Sampler::Forget(const model::Symbol& node) {
  for (const auto& entry : pollers_) entry.second->Forget(node);
}

bool Sampler::Collect(std::map<Key, framework::LoadReport>& reports) {
  std::erase_if(reports, [&](const auto& entry) { return !pollers_.contains(entry.first); });
  bool polled = false;
  for (const auto& [key, poller] : pollers_) polled |= poller->Collect(reports[key]);
  return polled;
}

absl::Status Sampler::status(const Key& key) const {
  const auto found = pollers_.find(key);
  return found == pollers_.end() ? absl::OkStatus() : found->second->status();
}

}  // namespace evenkeel::load
