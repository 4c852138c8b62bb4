#include "controllers/window.h"

#include <gmock/gmock.h>

#include "api/policy.pb.h"
#include "internal/eviction/move.h"

namespace evenkeel::controllers {
namespace {

using eviction::FormatStamp;
using eviction::ParseStamp;

TEST(Schedule, FindsTheNextFiring) {
  const struct {
    const char *schedule, *zone, *after, *want;
  } cases[] = {
      {"0 22 * * 1-5", "UTC", "2027-01-08T22:00:00Z", "2027-01-11T22:00:00Z"},
      {"0 22 * * MON-fri", "Asia/Tokyo", "2027-01-04T00:00:00Z", "2027-01-04T13:00:00Z"},
      {"*/20 9,17 * * *", "UTC", "2027-01-04T09:40:30Z", "2027-01-04T17:00:00Z"},
      {"5/30 * * * *", "UTC", "2027-01-04T09:06:00Z", "2027-01-04T09:35:00Z"},
      {"0 0 * * 7", "UTC", "2027-01-04T00:00:00Z", "2027-01-10T00:00:00Z"},
      {"0 0 * * sat-sun", "UTC", "2027-01-09T00:00:00Z", "2027-01-10T00:00:00Z"},
      {"0 0 20 * wed", "UTC", "2027-01-04T00:00:00Z", "2027-01-06T00:00:00Z"},  // Either day will do.
      {"0 0 29 feb ?", "UTC", "2027-01-04T00:00:00Z", "2028-02-29T00:00:00Z"},
      {"@monthly", "UTC", "2027-01-04T00:00:00Z", "2027-02-01T00:00:00Z"},
      {"30 2 * * *", "Europe/Berlin", "2027-03-27T12:00:00Z", "2027-03-28T01:00:00Z"},  // Skipped.
      {"30 2 * * *", "Europe/Berlin", "2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z"},  // Repeated.
  };
  for (const auto& one : cases) {
    const absl::StatusOr<Schedule> schedule = Schedule::Parse(one.schedule, one.zone);
    ASSERT_TRUE(schedule.ok()) << schedule.status();
    EXPECT_EQ(FormatStamp(schedule->Next(ParseStamp(one.after))), one.want) << one.schedule;
  }
}

TEST(Schedule, NamesWhatIsWrong) {
  const struct {
    const char *schedule, *zone, *want;
  } cases[] = {
      {"0 22 * *", "UTC", "five fields"},     {"@reboot", "UTC", "five fields"},
      {"60 * * * *", "UTC", "valid minute"},  {"0 22-6 * * *", "UTC", "valid hour"},
      {"*/0 * * * *", "UTC", "valid minute"}, {"0 0 * * fun", "UTC", "day of the week"},
      {"0 0 30 2 *", "UTC", "never comes"},   {"@daily", "Mars/Olympus", "IANA"},
      {"@daily", "../zoneinfo/UTC", "IANA"},  {"@daily", "localtime", "IANA"},
  };
  for (const auto& one : cases) {
    EXPECT_THAT(std::string(Schedule::Parse(one.schedule, one.zone).status().message()),
                ::testing::HasSubstr(one.want));
  }
}

TEST(Windows, AreOpenForTheirDurationAfterEachFiring) {
  api::PolicySpec spec;
  EXPECT_TRUE(Windows::Parse(spec)->At(absl::UnixEpoch()).open);
  for (const char* schedule : {"0 22 * * *", "0 12 * * *"}) {
    api::Window& window = *spec.add_windows();
    window.set_schedule(schedule);
    window.set_duration("4h");
    window.set_time_zone("UTC");
  }
  const auto at = [&](const char* time) {
    const Windows::State state = Windows::Parse(spec)->At(ParseStamp(time));
    return (state.open ? "open until " : "closed until ") + FormatStamp(state.until);
  };
  EXPECT_EQ(at("2027-01-04T21:59:59Z"), "closed until 2027-01-04T22:00:00Z");
  EXPECT_EQ(at("2027-01-04T22:00:00Z"), "open until 2027-01-05T02:00:00Z");
  EXPECT_EQ(at("2027-01-05T01:59:59Z"), "open until 2027-01-05T02:00:00Z");
  EXPECT_EQ(at("2027-01-05T02:00:00Z"), "closed until 2027-01-05T12:00:00Z");
}

}  // namespace
}  // namespace evenkeel::controllers
