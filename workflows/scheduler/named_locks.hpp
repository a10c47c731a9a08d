#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <stop_token>
#include <string>

namespace tutti {

class Membership;

/// Lets operations take turns at something outside, such as a gateway that takes one edit at a
/// time.
class NamedLocks {
 public:
  /// Held as long as the result lives. Throws Error if `stop` comes first.
  [[nodiscard]] std::shared_ptr<void> acquire(const std::string& name, const std::stop_token& stop);

  /// From here on, the operations of a cluster's other managers take their turns too.
  void share_with(Membership& cluster) { cluster_ = &cluster; }

 private:
  Membership* cluster_ = nullptr;
  std::mutex mutex_;
  std::condition_variable_any released_;
  std::set<std::string> held_;
};

}  // namespace tutti
