#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace evenkeel::telemetry {

enum class Level : uint8_t { kDebug, kInfo, kWarning, kError };
enum class LogFormat : uint8_t { kText, kJson };

// A value may be anyone's text: it is escaped, so it can neither forge a line nor drive a terminal.
struct Field {
  absl::string_view key;
  const absl::AlphaNum& value;
};
using Fields = std::initializer_list<Field>;

// Call before other threads start. `format` is text or json, and `level` debug, info, warning or error.
absl::Status ConfigureLogs(absl::string_view format, absl::string_view level);

// Writes one line to standard error. `message` is a constant; all that varies goes into `fields`. Thread-safe.
void Log(Level level, absl::string_view message, Fields fields = {});

// The part of a line that follows its time and level.
std::string FormatEntry(LogFormat format, absl::string_view message, Fields fields);

}  // namespace evenkeel::telemetry
