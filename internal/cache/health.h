#pragma once

#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace evenkeel::cache {

// How well the cache knows one kind, as of the last Drain.
struct Health {
  enum class State {
    kLive,          // Listed, and in touch with the server.
    kLoading,       // The first list, or a later one, is under way.
    kOutOfTouch,    // Requests fail, or the server has been silent for too long.
    kForbidden,     // The message names the missing verb and resource.
    kNotInstalled,  // The server does not know the kind: its CRD is missing.
  };

  absl::string_view resource;  // "pods", "deschedulingprofiles".
  State state = State::kLoading;
  bool synced = false;     // A whole list has been applied, however long ago.
  absl::Duration silence;  // Since the server was last heard on this kind, or since we began to ask.
  std::string message;     // For people; empty when live.

  bool live() const { return state == State::kLive; }
};

}  // namespace evenkeel::cache
