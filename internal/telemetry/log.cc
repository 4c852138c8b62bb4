#include "internal/telemetry/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"

namespace evenkeel::telemetry {
namespace {

struct LevelName {
  absl::string_view name;
  spdlog::level::level_enum level;
};
// In the order of Level.
constexpr std::array<LevelName, 4> kLevels = {{{"debug", spdlog::level::debug},
                                               {"info", spdlog::level::info},
                                               {"warning", spdlog::level::warn},
                                               {"error", spdlog::level::err}}};

struct Output {
  Output() { SetFormat(LogFormat::kText); }

  void SetFormat(LogFormat chosen) {
    format = chosen;
    logger.set_pattern(format == LogFormat::kJson ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})"
                                                  : "%Y-%m-%dT%H:%M:%S.%eZ %-7l %v",
                       spdlog::pattern_time_type::utc);
  }

  LogFormat format = LogFormat::kText;
  spdlog::logger logger{"evenkeel", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
};

Output& TheOutput() {
  static auto* const output = new Output;
  return *output;
}

std::string Quoted(absl::string_view text) {
  return nlohmann::json(std::string(text)).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

bool NeedsQuotes(absl::string_view text) {
  return text.empty() ||
         std::ranges::any_of(text, [](char c) { return !absl::ascii_isgraph(c) || c == '"' || c == '='; });
}

}  // namespace

absl::Status ConfigureLogs(absl::string_view format, absl::string_view level) {
  if (format != "text" && format != "json") {
    return absl::InvalidArgumentError(absl::StrCat("the log format must be text or json, not ", Quoted(format)));
  }
  const auto* const found = std::ranges::find(kLevels, level, &LevelName::name);
  if (found == kLevels.end()) {
    return absl::InvalidArgumentError(
        absl::StrCat("the log level must be debug, info, warning or error, not ", Quoted(level)));
  }
  TheOutput().SetFormat(format == "json" ? LogFormat::kJson : LogFormat::kText);
  TheOutput().logger.set_level(found->level);
  return absl::OkStatus();
}

std::string FormatEntry(LogFormat format, absl::string_view message, Fields fields) {
  const bool json = format == LogFormat::kJson;
  std::string entry = json ? absl::StrCat(R"("message":)", Quoted(message)) : std::string(message);
  for (const Field& field : fields) {
    const absl::string_view value = field.value.Piece();
    if (json) {
      absl::StrAppend(&entry, ",", Quoted(field.key), ":", Quoted(value));
    } else {
      absl::StrAppend(&entry, " ", field.key, "=", NeedsQuotes(value) ? Quoted(value) : std::string(value));
    }
  }
  return entry;
}

void Log(Level level, absl::string_view message, Fields fields) {
  Output& output = TheOutput();
  const spdlog::level::level_enum severity = kLevels[static_cast<int>(level)].level;
  if (!output.logger.should_log(severity)) return;
  const std::string entry = FormatEntry(output.format, message, fields);
  output.logger.log(severity, spdlog::string_view_t(entry));
}

}  // namespace evenkeel::telemetry
