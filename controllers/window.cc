#include "controllers/window.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "api/policy.pb.h"
#include "internal/codec/errors.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::controllers {
namespace {

// Leap days can be eight years apart.
constexpr int kLongestGapDays = 8 * 366;

struct CronField {
  absl::string_view what;
  int lowest;
  int highest;
  absl::string_view names;  // Of three letters each, from `lowest` up.
};
constexpr CronField kMinuteField{"minute", 0, 59};
constexpr CronField kHourField{"hour", 0, 23};
constexpr CronField kDayField{"day of the month", 1, 31};
constexpr CronField kMonthField{"month", 1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"};
constexpr CronField kWeekdayField{"day of the week", 0, 7, "sunmontuewedthufrisat"};

std::optional<int> CronValue(absl::string_view text, const CronField& field) {
  for (size_t i = 0; i < field.names.size(); i += 3) {
    if (absl::EqualsIgnoreCase(text, field.names.substr(i, 3))) return field.lowest + i / 3;
  }
  int value = 0;
  if (!absl::SimpleAtoi(text, &value) || value < field.lowest || value > field.highest) return std::nullopt;
  return value;
}

bool IsWildcard(absl::string_view text) { return text == "*" || text == "?"; }

// Adds "*", "5", "1-5", or any of them with "/STEP".
bool AddCronRange(absl::string_view text, const CronField& field, std::bitset<64>& values) {
  const std::vector<absl::string_view> stepped = absl::StrSplit(text, absl::MaxSplits('/', 1));
  int step = 1;
  if (stepped.size() == 2 && (!absl::SimpleAtoi(stepped[1], &step) || step < 1 || step > field.highest + 1)) {
    return false;
  }
  const std::vector<absl::string_view> ends = absl::StrSplit(stepped[0], absl::MaxSplits('-', 1));
  const bool all = IsWildcard(stepped[0]);
  const std::optional<int> first = all ? field.lowest : CronValue(ends.front(), field);
  const bool open_ended = all || (ends.size() == 1 && stepped.size() == 2);
  // Sunday is 0 and 7 alike, and a step counts it once.
  const int last_distinct = &field == &kWeekdayField ? 6 : field.highest;
  std::optional<int> last = open_ended ? last_distinct : CronValue(ends.back(), field);
  if (&field == &kWeekdayField && last == 0 && first > 0) last = 7;
  if (!first || !last || *first > *last) return false;
  for (int value = *first; value <= *last; value += step) values.set(value);
  return true;
}

absl::StatusOr<std::bitset<64>> ParseCronField(absl::string_view text, const CronField& field) {
  std::bitset<64> values;
  for (const absl::string_view range : absl::StrSplit(text, ',')) {
    if (AddCronRange(range, field, values)) continue;
    return absl::InvalidArgumentError(absl::StrCat(codec::Quote(range), " is not a valid ", field.what,
                                                   ", which runs from ", field.lowest, " to ", field.highest));
  }
  return values;
}

absl::string_view ExpandMacro(absl::string_view text) {
  static const std::map<absl::string_view, absl::string_view> kMacros = {
      {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}, {"@monthly", "0 0 1 * *"}, {"@weekly", "0 0 * * 0"},
      {"@daily", "0 0 * * *"},  {"@midnight", "0 0 * * *"}, {"@hourly", "0 * * * *"}};
  const auto found = kMacros.find(text);
  return found == kMacros.end() ? text : found->second;
}

// The library would also open a path, or the host's own zone.
bool LoadZone(absl::string_view name, absl::TimeZone& zone) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("/_+-", c); };
  return !name.empty() && absl::ascii_isupper(name[0]) && std::ranges::all_of(name, plain) &&
         absl::LoadTimeZone(name, &zone);
}

}  // namespace

absl::StatusOr<Schedule> Schedule::Parse(absl::string_view text, absl::string_view time_zone) {
  const std::vector<absl::string_view> fields = absl::StrSplit(ExpandMacro(text), ' ', absl::SkipEmpty());
  if (fields.size() != 5) {
    return absl::InvalidArgumentError(absl::StrCat(codec::Quote(text), " is not a cron schedule of five fields"));
  }
  Schedule schedule;
  if (!LoadZone(time_zone, schedule.zone_)) {
    return absl::InvalidArgumentError(
        absl::StrCat(codec::Quote(time_zone), " is not an IANA time zone, such as Europe/Berlin"));
  }
  KUBE_ASSIGN_OR_RETURN(schedule.minutes_, ParseCronField(fields[0], kMinuteField));
  KUBE_ASSIGN_OR_RETURN(schedule.hours_, ParseCronField(fields[1], kHourField));
  KUBE_ASSIGN_OR_RETURN(schedule.days_, ParseCronField(fields[2], kDayField));
  KUBE_ASSIGN_OR_RETURN(schedule.months_, ParseCronField(fields[3], kMonthField));
  KUBE_ASSIGN_OR_RETURN(schedule.weekdays_, ParseCronField(fields[4], kWeekdayField));
  if (schedule.weekdays_[7]) schedule.weekdays_.set(0);
  schedule.either_day_ = !IsWildcard(fields[2]) && !IsWildcard(fields[4]);
  if (schedule.Next(absl::UnixEpoch()) == absl::InfiniteFuture()) {
    return absl::InvalidArgumentError(absl::StrCat(codec::Quote(text), " names a day that never comes"));
  }
  return schedule;
}

bool Schedule::FiresOn(absl::CivilDay day) const {
  const bool of_month = days_[day.day()];
  const bool of_week = weekdays_[(static_cast<int>(absl::GetWeekday(day)) + 1) % 7];  // Abseil counts from Monday.
  return months_[day.month()] && (either_day_ ? of_month || of_week : of_month && of_week);
}

absl::Time Schedule::Next(absl::Time after) const {
  const absl::CivilMinute start = absl::ToCivilMinute(after, zone_);
  const absl::CivilDay last_day = absl::CivilDay(start) + kLongestGapDays;
  for (absl::CivilDay day(start); day <= last_day; ++day) {
    if (!FiresOn(day)) continue;
    for (auto minute = std::max<absl::CivilMinute>(start, day); absl::CivilDay(minute) == day; ++minute) {
      if (!hours_[minute.hour()] || !minutes_[minute.minute()]) continue;
      const absl::Time time = absl::FromCivil(minute, zone_);
      if (time > after) return time;
    }
  }
  return absl::InfiniteFuture();
}

absl::StatusOr<Windows> Windows::Parse(const api::PolicySpec& spec) {
  Windows parsed;
  for (const api::Window& window : spec.windows()) {
    const std::string path = codec::ItemPath("spec.windows", parsed.windows_.size());
    const absl::StatusOr<Schedule> schedule = Schedule::Parse(window.schedule(), window.time_zone());
    if (!schedule.ok()) return codec::ErrorAt(path, schedule.status().message());
    absl::Duration duration;
    if (!absl::ParseDuration(window.duration(), &duration)) return codec::ErrorAt(path, "the duration is not valid");
    parsed.windows_.push_back({*schedule, duration});
  }
  return parsed;
}

Windows::State Windows::At(absl::Time now) const {
  State state{.open = windows_.empty()};
  for (const Window& window : windows_) {
    const absl::Time opens = window.schedule.Next(now - window.duration);
    if (opens <= now) return {true, opens + window.duration};
    state.until = std::min(state.until, opens);
  }
  return state;
}

}  // namespace evenkeel::controllers
