#include "internal/worker/pool.h"

#include <algorithm>
#include <utility>

namespace evenkeel::worker {

Pool::Pool(int threads, std::function<void()> wake) : wake_(std::move(wake)) {
  threads_.reserve(threads);
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this](const std::stop_token& stop) { Work(stop); });
}

Pool::~Pool() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

void Pool::Submit(Job job) {
  ++unfinished_;
  const std::lock_guard lock(mutex_);
  jobs_.push_back(std::move(job));
  submitted_.notify_one();
}

bool Pool::Finish() {
  std::vector<Completion> ready;
  {
    const std::lock_guard lock(mutex_);
    ready.swap(completions_);
  }
  unfinished_ -= ready.size();
  std::erase(ready, nullptr);
  for (const Completion& completion : ready) completion();
  return !ready.empty();
}

void Pool::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (submitted_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    Completion completion = job(stop);
    lock.lock();
    completions_.push_back(std::move(completion));
    wake_();
  }
}

}  // namespace evenkeel::worker
