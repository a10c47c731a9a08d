#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti {

/// Masking anything shorter would garble every log, and give the secret away by doing so.
inline constexpr std::size_t shortest_secret = 3;

/// The map or list that a secret spells out; else null.
[[nodiscard]] Value json_in_secret(const std::string& secret);

/// Keeps secrets out of what an execution logs. Any thread may call it.
class Masker {
 public:
  /// Also hides each line of the secret, each string in it if it is JSON, and how those are spelt
  /// in JSON, Python, a shell's trace, a URL and Base64.
  void hide(const std::string& secret);

  [[nodiscard]] std::string mask(std::string_view text) const;

 private:
  mutable std::mutex mutex_;
  std::set<std::string, std::less<>> hidden_;
};

}  // namespace tutti
