#include "api/auth/authenticator.hpp"

#include <sodium.h>

#include <fmt/format.h>

#include "api/auth/tokens.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace tutti::api {
namespace {

Error unauthorized(std::string_view cause) {
  return {Error::Kind::unauthorized, fmt::format("User unauthorized: {}", cause)};
}

/// Empty for what is not base64.
std::string decode_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  const int failed =
      sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(),
                        text.size(), nullptr, &size, nullptr, sodium_base64_VARIANT_ORIGINAL);
  bytes.resize(failed == 0 ? size : 0);
  return bytes;
}

}  // namespace

Caller Authenticator::caller_of(const http::Headers& headers) {
  return {user_of(headers), tenant_of(accounts_, headers)};
}

std::string Authenticator::user_of(const http::Headers& headers) {
  const std::string_view authorization = headers.get("authorization");
  const std::string scheme = ascii_lower(authorization.substr(0, authorization.find(' ')));
  const std::string credentials{trim(authorization.substr(scheme.size()))};
  if (scheme == "basic") {
    const std::string pair = decode_base64(credentials);
    const std::size_t colon = pair.find(':');
    if (colon == std::string::npos) throw unauthorized("malformed Authorization header");
    const auto user = accounts_.find_user(pair.substr(0, colon));
    const bool right = passwords_.matches(pair.substr(colon + 1), user ? user->password_hash : "");
    if (!user || !right) throw unauthorized("wrong user name or password");
    return user->name;
  }
  const std::string& token = scheme == "bearer" ? credentials : headers.get("authentication-token");
  if (token.empty()) throw unauthorized("send a user name and password, or a token");
  const auto user = user_of_token(accounts_, token);
  if (!user) throw unauthorized("the token is wrong or has expired");
  return *user;
}

std::string tenant_of(const Accounts& accounts, const http::Headers& headers) {
  const std::string& named = headers.get("tenant");
  std::string usual = Caller{}.tenant;
  if (named.empty() || named == usual) return usual;
  if (!accounts.has_tenant(named)) {
    throw Error{Error::Kind::forbidden, fmt::format("there is no tenant '{}'", named)};
  }
  return named;
}

std::optional<Path> create_first_admin(Accounts& accounts, const Path& data_folder,
                                       const std::optional<std::string>& password) {
  if (accounts.has_users()) return std::nullopt;
  const bool is_given = password && !password->empty();
  const std::string chosen = is_given ? *password : random_text(24);
  std::optional<Path> file;
  if (!is_given) {
    // First: a crash in between must not leave a user whose password nobody knows.
    file = std::filesystem::absolute(data_folder) / "admin-password";
    write_private_file_durably(*file, chosen + "\n");
  }
  accounts.add_user({Caller{}.user, hash_password(chosen), "sys_admin", current_time()});
  return file;
}

}  // namespace tutti::api
