#include "api/auth/tokens.hpp"

#include "api/auth/passwords.hpp"
#include "core/digest.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace tutti::api {

std::string issue_token(Accounts& accounts, TokenRecord& token) {
  const std::string secret = random_text(40);
  token.id = random_text(10);
  token.secret_hash = sha256_hex(secret);
  accounts.add_token(token);
  return "ctok-" + token.id + "-" + secret;
}

std::optional<TokenRecord> valid_token(const Accounts& accounts, const std::string& text) {
  const Strings parts = split(text, "-");
  if (parts.size() != 3 || parts[0] != "ctok") return std::nullopt;
  auto token = accounts.find_token(parts[1]);
  if (!token || !same_secret(token->secret_hash, sha256_hex(parts[2]))) return std::nullopt;
  if (token->expires_at && *token->expires_at <= current_time()) return std::nullopt;
  return token;
}

}  // namespace tutti::api
