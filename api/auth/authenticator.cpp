#include "api/auth/authenticator.hpp"

#include <utility>

#include "api/auth/sessions.hpp"
#include "api/auth/tokens.hpp"
#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "plugins/common/encoding.hpp"
#include "storage/store_failure.hpp"

namespace tutti::api {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr Duration recent_for = 1s;
constexpr std::size_t longest_user_name = 256;

/// Noting each use would make a write of every poll.
constexpr Duration between_notes = 1min;

Error forged(const std::string& message) {
  return {Error::Kind::forbidden, message};
}

/// A browser repeats a password that it was once asked for, even in another site's form. A form
/// can send neither JSON nor a header of its own.
void refuse_forms(const http::Request& request) {
  const http::Headers& headers = request.headers;
  if (request.method != "POST" || !headers.contains("origin")) return;
  if (headers.contains("tenant") || headers.contains("x-requested-with")) return;
  if (headers.get("content-type").starts_with("application/json")) return;
  throw forged("a POST from a web page needs Content-Type: application/json, or a Tenant header");
}

}  // namespace

template <typename Verify>
std::shared_ptr<const Login> Authenticator::recent(const std::string& credentials,
                                                   const Verify& verify) {
  const std::string key = fingerprint(credentials);
  const std::uint64_t version = accounts_.version();  // Before the store is read.
  const Clock::time_point now = Clock::now();
  {
    const std::scoped_lock lock{mutex_};
    const auto found = by_fingerprint_.find(key);
    if (found != by_fingerprint_.end() && found->second.version == version &&
        now < found->second.until) {
      const std::optional<Time> expires_at = found->second.login->expires_at;
      if (!expires_at || current_time() < *expires_at) return found->second.login;
    }
  }
  auto login = std::make_shared<const Login>(verify());
  const std::scoped_lock lock{mutex_};
  std::erase_if(by_fingerprint_, [&](const auto& entry) { return entry.second.until <= now; });
  by_fingerprint_[key] = {login, version, now + recent_for};
  return login;
}

std::shared_ptr<const Login> Authenticator::identify(const http::Request& request) {
  const std::string_view authorization = request.headers.get("authorization");
  const std::string scheme = ascii_lower(authorization.substr(0, authorization.find(' ')));
  const std::string credentials{trim(authorization.substr(scheme.size()))};
  if (scheme == "basic") return by_password(request, credentials);
  if (scheme == "bearer") return by_token(credentials);
  if (const std::string& token = request.headers.get("authentication-token"); !token.empty()) {
    return by_token(token);
  }
  if (const std::string secret = session_secret(request); !secret.empty()) {
    return by_session(request, secret);
  }
  throw unauthorized("send a user name and password, or a token");
}

std::shared_ptr<const Login> Authenticator::by_password(const http::Request& request,
                                                        const std::string& encoded) {
  refuse_forms(request);
  auto login = recent("password " + encoded, [&] {
    const std::string pair = from_base64(encoded).value_or("");
    const std::size_t colon = pair.find(':');
    if (colon == std::string::npos) throw unauthorized("malformed Authorization header");
    return log_in({pair.substr(0, colon), pair.substr(colon + 1), request.peer});
  });
  passwords_.require_unlocked(login->user.name, request.peer);
  return login;
}

std::shared_ptr<const Login> Authenticator::by_token(const std::string& text) {
  return recent("token " + text, [&] {
    const std::optional<TokenRecord> token = valid_token(accounts_, text);
    if (!token) throw unauthorized("the token is wrong or has expired");
    return accept(accounts_.find_user(token->user), token->expires_at, &*token);
  });
}

std::shared_ptr<const Login> Authenticator::by_session(const http::Request& request,
                                                       const std::string& secret) {
  auto login = recent("session " + secret, [&] {
    const std::optional<SessionRecord> session = valid_session(accounts_, secret);
    if (!session) throw unauthorized("the session has ended; log in again");
    return accept(accounts_.find_user(session->user), session->expires_at);
  });
  if (request.method != "GET" && request.method != "HEAD" &&
      !same_secret(request.headers.get("x-csrf-token"), csrf_token(secret))) {
    throw forged("a session's request needs the header X-CSRF-Token, as GET /session gives it");
  }
  return login;
}

Login Authenticator::log_in(const PasswordChecker::Attempt& attempt) {
  if (attempt.user.size() > longest_user_name) throw unauthorized("the user name is too long");
  std::optional<UserRecord> user = accounts_.find_user(attempt.user);
  passwords_.check(attempt, user ? user->password_hash : "");
  return accept(std::move(user), std::nullopt);
}

Login Authenticator::accept(std::optional<UserRecord> user, std::optional<Time> expires_at,
                            const TokenRecord* token) {
  if (!user || !user->active) throw unauthorized("the user is deactivated");
  const Time now = current_time();
  const std::optional<Time> noted_at = token != nullptr ? token->last_used : user->last_login_at;
  try {
    if (!noted_at || *noted_at + between_notes <= now) {
      accounts_.note_login(user->name, token != nullptr ? token->id : "", now);
    }
  } catch (const StoreFailure&) {
    // A full disk must not keep anyone from looking at what is wrong.
  }
  Strings tenants = user->is_sys_admin ? accounts_.tenant_names() : user->tenants.keys();
  return {std::move(*user), std::move(tenants), expires_at};
}

std::optional<Path> create_first_admin(Accounts& accounts, const Path& data_folder,
                                       const std::optional<std::string>& password) {
  if (accounts.find_user(first_user)) return std::nullopt;
  const bool is_given = password && !password->empty();
  const std::string chosen = is_given ? *password : random_text(24);
  std::optional<Path> file;
  if (!is_given) {
    // First: a crash in between must not leave a user whose password nobody knows.
    file = std::filesystem::absolute(data_folder) / "admin-password";
    write_private_file_durably(*file, chosen + "\n");
  }
  try {
    accounts.add_user({first_user, hash_password(chosen), true, current_time()});
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::conflict) throw;
    if (file) std::filesystem::remove(*file);  // Another manager got there first.
    return std::nullopt;
  }
  return file;
}

}  // namespace tutti::api
