#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace tutti {

/// Keeps secrets out of what an execution logs. Any thread may call it.
class Masker {
 public:
  /// Also hides each line of the secret, each string in it if it is JSON, and its JSON spelling.
  void hide(const std::string& secret);

  [[nodiscard]] std::string mask(std::string_view text) const;

 private:
  mutable std::mutex mutex_;
  std::set<std::string, std::less<>> hidden_;
};

}  // namespace tutti
