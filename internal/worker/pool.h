#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"

namespace evenkeel::worker {

// Runs blocking requests on its own threads, and hands their results back to the one thread that owns it.
// Destroying it cancels the running jobs, waits for them, and drops every result.
class Pool {
 public:
  // Runs on the owner's thread. It may be null.
  using Completion = std::function<void()>;
  using Job = std::function<Completion(const std::stop_token&)>;

  // `wake` says that Finish has work. It runs on the pool's threads.
  Pool(int threads, std::function<void()> wake);
  ~Pool();

  void Submit(Job job);
  // Runs the completions that are ready, and returns whether there were any.
  bool Finish();
  // Jobs that were submitted and have not been through Finish.
  size_t unfinished() const { return unfinished_; }

 private:
  void Work(const std::stop_token& stop);

  const std::function<void()> wake_;
  size_t unfinished_ = 0;

  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::deque<Job> jobs_ ABSL_GUARDED_BY(mutex_);
  std::vector<Completion> completions_ ABSL_GUARDED_BY(mutex_);

  std::vector<std::jthread> threads_;
};

}  // namespace evenkeel::worker
