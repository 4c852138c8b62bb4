#include "internal/kube/clock.h"

#include <condition_variable>
#include <ctime>
#include <mutex>

#include "absl/time/clock.h"

namespace evenkeel::kube {
namespace {

class RealClock final : public Clock {
 public:
  absl::Time Now() const override { return absl::Now(); }

  absl::Duration Uptime() const override {
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return absl::DurationFromTimespec(now);
  }

  bool Sleep(absl::Duration duration, const std::stop_token& stop) override {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, absl::ToChronoNanoseconds(duration), [] { return false; });
    return !stop.stop_requested();
  }
};

}  // namespace

Clock& SystemClock() {
  static Clock* const clock = new RealClock;
  return *clock;
}

}  // namespace evenkeel::kube
