#include "controllers/events.h"

#include <nlohmann/json.hpp>

#include "controllers/wording.h"
#include "internal/eviction/move.h"
#include "internal/telemetry/log.h"

namespace evenkeel::controllers {
namespace {

constexpr kube::Resource kEvents{"v1", "events"};
// A pod's Event is all that its owner sees, while a profile's also has its status to speak for it.
constexpr size_t kPodEventBacklog = 2500;
constexpr size_t kOtherEventBacklog = 100;
constexpr size_t kMaxNamePrefix = 40;

// The server adds a suffix. A name that is cut short must still end in a letter or a digit.
std::string NamePrefix(const std::string& name) {
  const std::string cut = name.substr(0, kMaxNamePrefix);
  return cut.substr(0, cut.find_last_not_of(".-") + 1) + "-";
}

std::string EventBody(const Announcement& event, const std::string& identity, absl::Time now) {
  const std::string time = eviction::FormatStamp(now);
  const nlohmann::json body = {{"apiVersion", "v1"},
                               {"kind", "Event"},
                               {"metadata", {{"generateName", NamePrefix(event.name)}}},
                               {"involvedObject",
                                {{"apiVersion", event.api_version},
                                 {"kind", event.kind},
                                 {"namespace", event.ns},
                                 {"name", event.name},
                                 {"uid", event.uid}}},
                               {"type", event.warning ? "Warning" : "Normal"},
                               {"reason", event.reason},
                               {"message", Brief(event.message)},
                               {"source", {{"component", "evenkeel"}}},
                               {"reportingComponent", "evenkeel"},
                               {"reportingInstance", identity},
                               {"firstTimestamp", time},
                               {"lastTimestamp", time},
                               {"count", 1}};
  return body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

EventRecorder::EventRecorder(kube::Client& client, std::string identity, std::function<bool()> leading,
                             std::function<void()> wake)
    : client_(client), identity_(std::move(identity)), leading_(std::move(leading)), pool_(1, std::move(wake)) {}

void EventRecorder::Record(const Announcement& announcement, absl::Time now) {
  if (pool_.unfinished() >= (announcement.ns.empty() ? kOtherEventBacklog : kPodEventBacklog)) return;
  const kube::Request request{.method = "POST",
                              .target = kube::Path(kEvents, announcement.ns.empty() ? "default" : announcement.ns),
                              .body = EventBody(announcement, identity_, now),
                              .timeout = absl::Seconds(10),
                              .attempts = 2,
                              .rate_limited = false};
  pool_.Submit([this, request](const std::stop_token& stop) -> worker::Pool::Completion {
    kube::Clock& clock = client_.clock();
    const absl::Duration turn = limiter_.Reserve(clock.Uptime(), absl::InfiniteDuration()).value_or(absl::Seconds(0));
    if (!clock.Sleep(turn, stop) || !leading_()) return nullptr;
    const absl::Status status = client_.Call(request, stop).status();
    return [this, status] { OnAnswer(status); };
  });
}

void EventRecorder::OnAnswer(const absl::Status& status) {
  if (!std::exchange(failing_, !status.ok()) && failing_) {
    telemetry::Log(telemetry::Level::kWarning, "cannot create Events", {{"error", status.message()}});
  }
}

}  // namespace evenkeel::controllers
