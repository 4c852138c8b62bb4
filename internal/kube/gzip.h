#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace evenkeel::kube {

// Unpacks one gzip member. Fails with ResourceExhausted if it holds more than `max_bytes`.
absl::StatusOr<std::string> Gunzip(absl::string_view packed, size_t max_bytes);

}  // namespace evenkeel::kube
