#include "internal/kube/evict.h"

#include <nlohmann/json.hpp>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "internal/kube/api_error.h"

namespace evenkeel::kube {
namespace {

std::string EvictionBody(const Eviction& eviction) {
  nlohmann::json body;
  body["apiVersion"] = "policy/v1";
  body["kind"] = "Eviction";
  body["metadata"] = {{"name", eviction.name}, {"namespace", eviction.ns}};
  body["deleteOptions"]["preconditions"]["uid"] = eviction.uid;
  if (eviction.grace_period_seconds) body["deleteOptions"]["gracePeriodSeconds"] = *eviction.grace_period_seconds;
  return body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

EvictionOutcome ClassifyRefusal(const ApiError& error) {
  const auto says = [&](absl::string_view words) { return absl::StrContains(error.message, words); };
  switch (error.code) {
    case 401:
      return EvictionOutcome::kForbidden;
    case 403:
      return says("cannot create resource") ? EvictionOutcome::kForbidden : EvictionOutcome::kRefused;
    case 404:
      // It may instead be the budget that has just gone, or a proxy that does not know the path.
      return error.kind == "pods" || error.kind == "namespaces" ? EvictionOutcome::kGone : EvictionOutcome::kRefused;
    case 408:
      return EvictionOutcome::kUnknown;
    case 409:
      return EvictionOutcome::kConflict;
    case 429:
      if (error.FindCause("DisruptionBudget") != nullptr) return EvictionOutcome::kBudgetExhausted;
      // KubeVirt's webhook tells of a migration only in words: one phrase when it starts, another while it runs.
      if (says("Eviction triggered evacuation") || says("Evacuation in progress")) {
        return EvictionOutcome::kEvacuationStarted;
      }
      return EvictionOutcome::kThrottled;
    default:
      if (error.code == 500 && says("more than one PodDisruptionBudget")) return EvictionOutcome::kSeveralBudgets;
      return error.code >= 500 ? EvictionOutcome::kUnknown : EvictionOutcome::kRefused;
  }
}

}  // namespace

EvictionResult Evict(Client& client, const Eviction& eviction, const std::stop_token& stop) {
  if (eviction.ns.empty() || eviction.name.empty() || eviction.uid.empty()) {
    return {EvictionOutcome::kNotSent, "an eviction needs the pod's namespace, name and UID"};
  }
  if (stop.stop_requested()) return {EvictionOutcome::kNotSent, "the request was cancelled"};
  const absl::StatusOr<HttpResponse> response =
      client.Send({.method = "POST",
                   .target = Path(kPods, eviction.ns, eviction.name, "eviction"),
                   .body = EvictionBody(eviction),
                   .timeout = eviction.timeout,
                   .attempts = 1},
                  stop);
  if (!response.ok()) {
    const absl::Status& status = response.status();
    const bool unsent = absl::IsFailedPrecondition(status) || absl::IsUnauthenticated(status);
    return {unsent ? EvictionOutcome::kNotSent : EvictionOutcome::kUnknown, std::string(status.message())};
  }
  if (response->ok()) return {EvictionOutcome::kEvicted};

  const ApiError error = DecodeApiError(*response);
  const ApiError::Cause* budget = error.FindCause("DisruptionBudget");
  return {ClassifyRefusal(error), budget != nullptr ? budget->message : std::string(error.ToStatus().message()),
          error.retry_after};
}

}  // namespace evenkeel::kube
