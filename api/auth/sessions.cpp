#include "api/auth/sessions.hpp"

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace tutti::api {
namespace {

constexpr std::string_view cookie_start = "tutti_session=";
constexpr std::chrono::seconds lifetime = std::chrono::hours{12};

}  // namespace

std::string open_session(Accounts& accounts, const std::string& user) {
  std::string secret = random_text(40);
  accounts.add_session({sha256_hex(secret), user, current_time() + lifetime});
  return secret;
}

void close_session(Accounts& accounts, const std::string& secret) {
  accounts.remove_session(sha256_hex(secret));
}

std::optional<SessionRecord> valid_session(const Accounts& accounts, const std::string& secret) {
  std::optional<SessionRecord> session = accounts.find_session(sha256_hex(secret));
  if (session && session->expires_at <= current_time()) session.reset();
  return session;
}

std::string session_secret(const http::Request& request) {
  for (const std::string& piece : split(request.headers.get("cookie"), ";")) {
    const std::string_view cookie = trim(piece);
    if (cookie.starts_with(cookie_start)) return std::string{cookie.substr(cookie_start.size())};
  }
  return {};
}

std::string session_cookie(const http::Request& request, const std::string& secret) {
  // A proxy may have ended the TLS. Whoever claims so falsely only loses their own cookie.
  const bool secure = request.secure || request.headers.get("x-forwarded-proto") == "https";
  return fmt::format("{}{}; Path=/; Max-Age={}; HttpOnly; SameSite=Strict{}", cookie_start, secret,
                     secret.empty() ? 0 : lifetime.count(), secure ? "; Secure" : "");
}

std::string csrf_token(const std::string& secret) {
  return sha256_hex("csrf " + secret);
}

}  // namespace tutti::api
