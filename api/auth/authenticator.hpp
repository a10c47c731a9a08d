#pragma once

#include <optional>
#include <string>

#include "api/auth/passwords.hpp"
#include "api/http/message.hpp"
#include "core/files.hpp"
#include "storage/accounts.hpp"
#include "workflows/manager/caller.hpp"

namespace tutti::api {

/// Any thread may call it.
class Authenticator {
 public:
  explicit Authenticator(const Accounts& accounts) : accounts_{accounts} {}

  /// Who sent a request, from its credentials and its Tenant header. Throws Error.
  [[nodiscard]] Caller caller_of(const http::Headers& headers);

 private:
  [[nodiscard]] std::string user_of(const http::Headers& headers);

  const Accounts& accounts_;
  PasswordChecker passwords_;
};

/// The tenant that a request names, or else the default one. Throws Error if there is none such.
[[nodiscard]] std::string tenant_of(const Accounts& accounts, const http::Headers& headers);

/// Gives a store without users the user `admin`. Without a password it makes one up, and returns
/// the file in `data_folder` to which it wrote that.
std::optional<Path> create_first_admin(Accounts& accounts, const Path& data_folder,
                                       const std::optional<std::string>& password);

}  // namespace tutti::api
