#include "workflows/scheduler/named_locks.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "workflows/scheduler/membership.hpp"

namespace tutti {

std::shared_ptr<void> NamedLocks::acquire(const std::string& name, const std::stop_token& stop) {
  {
    std::unique_lock lock{mutex_};
    if (!released_.wait(lock, stop, [&] { return !held_.contains(name); })) {
      throw conflict(fmt::format("stopped while waiting for the lock '{}'", name));
    }
    held_.insert(name);
  }
  const auto release = [name](NamedLocks* locks) {
    const std::scoped_lock lock{locks->mutex_};
    locks->held_.erase(name);
    locks->released_.notify_all();
  };
  std::shared_ptr<void> here{this, release};
  if (cluster_ == nullptr) return here;
  cluster_->lock(name, stop);
  return {cluster_, [name, here](Membership* cluster) { cluster->unlock(name); }};
}

}  // namespace tutti
