#pragma once

// The evictions that the sliding limits count, as a policy's status keeps them.

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "internal/budget/ledger.h"
#include "internal/budget/limits.h"

namespace evenkeel::api {
class PolicyStatus;
}

namespace evenkeel::eviction {

// Saves those of `policy`, which must be in the order of time. If they are too many, alike ones become one entry with
// the latest time, which only errs toward evicting less. If they still are, the oldest count toward `total` alone.
void SaveRecent(absl::Span<const budget::RecentEviction> recent, const std::string& policy,
                const budget::Limits& limits, api::PolicyStatus& status);

void RestoreRecent(const std::string& policy, const api::PolicyStatus& status,
                   std::vector<budget::RecentEviction>& recent);

}  // namespace evenkeel::eviction
