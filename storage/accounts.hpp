#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/common.hpp"
#include "storage/table.hpp"

namespace tutti {

struct UserRecord {
  std::string name;
  std::string password_hash;
  std::string role;  ///< "sys_admin" or "default"
  Time created_at;
};

struct TokenRecord {
  std::string id;
  std::string user;
  std::string secret_hash;
  std::string description;
  Time created_at;
  std::optional<Time> expires_at;
};

/// Tenants, users and their tokens. A new store has the tenant `default_tenant`, and no user.
class Accounts : public Table {
 public:
  using Table::Table;

  [[nodiscard]] bool has_tenant(const std::string& name) const;

  [[nodiscard]] bool has_users() const;
  void add_user(const UserRecord& user);
  [[nodiscard]] std::optional<UserRecord> find_user(const std::string& name) const;

  void add_token(const TokenRecord& token);
  [[nodiscard]] std::optional<TokenRecord> find_token(const std::string& id) const;
  [[nodiscard]] Page<TokenRecord> list_tokens(const ListQuery& query) const;
  void remove_token(const std::string& id);
};

}  // namespace tutti
