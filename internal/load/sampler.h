#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "internal/load/source.h"

namespace evenkeel::load {

// Polls providers, each on a thread of its own, and keeps each node's last three samples. Its methods belong to one
// thread, and never wait for the network.
class Sampler {
 public:
  // A policy's name and a query, as in framework::Observations::loads.
  using Key = std::pair<std::string, framework::LoadQuery>;

  // `wake` runs on a polling thread after each poll, and must not block.
  Sampler(Access access, std::function<void()> wake);
  ~Sampler();

  // Polls just these from now on. One that is unchanged keeps its samples.
  void SetProviders(const std::map<Key, Provider>& providers);

  // Call it when a move leaves the node or lands on it: what was measured there before no longer holds.
  void Forget(const model::Symbol& node);

  // Brings `reports` up to date; keep it between calls. A provider that fails has a report without nodes. Returns
  // whether any provider was polled since the last call.
  bool Collect(std::map<Key, framework::LoadReport>& reports);

  // Why the last poll failed. OK before the first, and for a key that is not polled.
  absl::Status status(const Key& key) const;

 private:
  class Poller;

  const Access access_;
  const std::function<void()> wake_;
  std::map<Key, std::unique_ptr<Poller>> pollers_;
};

}  // namespace evenkeel::load
