#include "internal/cache/inbox.h"

#include <iterator>
#include <utility>

namespace evenkeel::cache {
namespace {

constexpr size_t kInboxCapacity = 2000;

}  // namespace

void Inbox::Post(std::vector<Update> updates, const Link& link, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!emptied_.wait(lock, stop, [&] { return mail_.updates.size() < kInboxCapacity; })) return;
  if (mail_.updates.empty()) {
    mail_.updates = std::move(updates);
  } else {
    std::move(updates.begin(), updates.end(), std::back_inserter(mail_.updates));
  }
  mail_.link = link;
  const bool already_announced = std::exchange(announced_, true);
  lock.unlock();
  if (!already_announced && wake_) wake_();
}

Inbox::Mail Inbox::Take() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(announced_, false)) emptied_.notify_one();
  return {std::exchange(mail_.updates, {}), mail_.link};
}

}  // namespace evenkeel::cache
