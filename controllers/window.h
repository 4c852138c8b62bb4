#pragma once

#include <bitset>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/civil_time.h"
#include "absl/time/time.h"

namespace evenkeel::api {
class PolicySpec;
}

namespace evenkeel::controllers {

// A cron schedule of five fields, or a macro such as @daily, as in a CronJob.
class Schedule {
 public:
  static absl::StatusOr<Schedule> Parse(absl::string_view text, absl::string_view time_zone);

  // The first time after `after` at which it fires. A time that the clocks skip fires as they jump, and one that they
  // repeat fires once.
  absl::Time Next(absl::Time after) const;

 private:
  bool FiresOn(absl::CivilDay day) const;

  std::bitset<64> minutes_, hours_, days_, months_, weekdays_;
  bool either_day_ = false;  // Both day fields are restricted, so one match is enough.
  absl::TimeZone zone_;
};

// When a policy allows evictions. A window is open while its schedule has fired within the last `duration`, so nothing
// needs to be remembered across a restart.
class Windows {
 public:
  struct State {
    bool open = true;
    absl::Time until = absl::InfiniteFuture();  // It holds at least this long.
  };

  // The error names the field.
  static absl::StatusOr<Windows> Parse(const api::PolicySpec& spec);

  State At(absl::Time now) const;

 private:
  struct Window {
    Schedule schedule;
    absl::Duration duration;
  };
  std::vector<Window> windows_;
};

}  // namespace evenkeel::controllers
