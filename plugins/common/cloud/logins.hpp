#pragma once

#include <functional>
#include <memory>
#include <string>

#include "plugins/common/cloud/attempt.hpp"
#include "plugins/common/http_client.hpp"

namespace tutti::cloud {

struct Login {
  std::string token;
  Duration lifetime = std::chrono::minutes{20};  ///< From now.
  Value details;                                 ///< A catalogue, a version, a header's name.
};

/// A login that every operation with the same credentials shares, in memory only. One of them logs
/// in while the others wait, and it is renewed shortly before it expires.
class SharedLogin {
 public:
  /// `credentials` holds all that the login depends on, the password and the address too.
  SharedLogin(Attempt& attempt, const Value& credentials, std::function<Login()> log_in);

  /// Its token is hidden from the attempt's logs.
  [[nodiscard]] std::shared_ptr<const Login> get();

  /// Calls `request`; after a 401, once more with a new login.
  [[nodiscard]] HttpReply send(const std::function<HttpReply(const Login&)>& request);

 private:
  struct Entry;
  static std::shared_ptr<Entry> entry_for(const std::string& digest);
  std::shared_ptr<const Login> get_other_than(const Login* refused);

  Attempt& attempt_;
  std::function<Login()> log_in_;
  std::shared_ptr<Entry> entry_;
};

}  // namespace tutti::cloud
