#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace evenkeel::telemetry {

struct MoveLabels {
  std::string profile;
  std::string plugin;
  std::string ns;
  std::string node;
};

// The comments give each gauge's labels.
enum class Gauge : uint8_t {
  kLeader,
  kOpenMoves,
  kPlannedMoves,      // profile
  kBlockedPods,       // profile, cause
  kProfileReady,      // profile
  kProfileConverged,  // profile
  kPolicyCondition,   // policy, condition
  kCacheLive,         // resource
  kCacheSilence,      // resource
};
// By the labels' values.
using Series = std::map<std::vector<std::string>, double>;

// Render may be called from any thread, and everything else from one.
class Metrics {
 public:
  // Past this many series of one counter, new namespaces and nodes are counted as "_other". Past twice as many, so are
  // new profiles and plugins.
  static constexpr size_t kMaxSeries = 2000;

  Metrics();
  ~Metrics();

  void CountPass(absl::Duration took);
  void ObserveTriggerToEviction(absl::Duration delay);
  // Starts the move's series at zero. Prometheus sees no increase in a series that is born with a count.
  void ExpectMove(const MoveLabels& move);
  void CountEviction(const MoveLabels& move);
  void CountEvictionError(const MoveLabels& move, absl::string_view reason);
  void CountOutcome(const MoveLabels& move, absl::string_view outcome);
  // Series that are left out are removed.
  void Set(Gauge gauge, const Series& series);

  // In Prometheus's text format.
  std::string Render() const;

 private:
  struct Families;
  const std::unique_ptr<Families> families_;
};

}  // namespace evenkeel::telemetry
