#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "api/auth/passwords.hpp"
#include "api/http/message.hpp"
#include "core/files.hpp"
#include "storage/accounts.hpp"

namespace tutti::api {

/// Credentials that were found right.
struct Login {
  UserRecord user;
  Strings tenants;  ///< Those that the user may enter: for a sys_admin, all.
  std::optional<Time> expires_at;
};

/// Tells who sent a request. Credentials that it has just seen cost no read of the store: a change
/// that this process makes counts at once, and another process's within a second. Any thread may
/// call it.
class Authenticator {
 public:
  explicit Authenticator(Accounts& accounts) : accounts_{accounts} {}

  /// By password, token or session. Throws Error.
  [[nodiscard]] std::shared_ptr<const Login> identify(const http::Request& request);

  /// Throws Error.
  [[nodiscard]] Login log_in(const PasswordChecker::Attempt& attempt);

  [[nodiscard]] Throttle& throttle() { return passwords_.throttle; }

 private:
  struct Recent {
    std::shared_ptr<const Login> login;
    std::uint64_t version = 0;  ///< Of the accounts.
    std::chrono::steady_clock::time_point until;
  };

  [[nodiscard]] std::shared_ptr<const Login> by_password(const http::Request& request,
                                                         const std::string& encoded);
  [[nodiscard]] std::shared_ptr<const Login> by_token(const std::string& text);
  [[nodiscard]] std::shared_ptr<const Login> by_session(const http::Request& request,
                                                        const std::string& secret);

  /// What `verify` gives, or gave a moment ago for the same credentials.
  template <typename Verify>
  [[nodiscard]] std::shared_ptr<const Login> recent(const std::string& credentials,
                                                    const Verify& verify);

  [[nodiscard]] Login accept(std::optional<UserRecord> user, std::optional<Time> expires_at,
                             const TokenRecord* token = nullptr);

  Accounts& accounts_;
  PasswordChecker passwords_;
  std::mutex mutex_;  ///< Guards the map.
  std::unordered_map<std::string, Recent> by_fingerprint_;
};

/// Gives the store the user `admin`, unless it has that. Without a password it makes one up, and
/// returns the file in `data_folder` to which it wrote that.
std::optional<Path> create_first_admin(Accounts& accounts, const Path& data_folder,
                                       const std::optional<std::string>& password);

}  // namespace tutti::api
