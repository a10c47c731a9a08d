#pragma once

#include <optional>
#include <string>

#include "storage/accounts.hpp"

// A token reads "ctok-ID-SECRET". Only a digest of its secret is stored; the secret is random, so a
// quick digest will do.

namespace tutti::api {

/// Gives `token` an id and a secret, stores it, and returns the text that its user must send.
[[nodiscard]] std::string issue_token(Accounts& accounts, TokenRecord& token);

/// Nothing if it is malformed, unknown, wrong or expired.
[[nodiscard]] std::optional<TokenRecord> valid_token(const Accounts& accounts,
                                                     const std::string& text);

}  // namespace tutti::api
