#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "storage/common.hpp"
#include "storage/role.hpp"
#include "storage/table.hpp"

namespace tutti {

inline constexpr const char* first_tenant = "default_tenant";
inline constexpr const char* first_user = "admin";

struct UserRecord {
  std::string name;
  std::string password_hash;
  bool is_sys_admin = false;
  Time created_at;
  bool active = true;
  bool show_getting_started = true;

  // The store keeps these.
  std::optional<Time> first_login_at;
  std::optional<Time> last_login_at;
  OrderedMap<Role> tenants;

  [[nodiscard]] Role role_in(const std::string& tenant) const;
  /// Cloudify's word: "sys_admin" or "default".
  [[nodiscard]] const char* system_role() const { return is_sys_admin ? "sys_admin" : "default"; }
};

/// What is given is changed.
struct UserEdit {
  std::optional<std::string> password_hash;  ///< Also ends the user's sessions.
  std::optional<bool> is_sys_admin;
  std::optional<bool> active;
  std::optional<bool> show_getting_started;
};

struct TenantRecord {
  std::string name;
  OrderedMap<Role> members;
};

struct TokenRecord {
  std::string id;
  std::string user;
  std::string secret_hash;
  std::string description;
  Time created_at;
  std::optional<Time> expires_at;
  std::optional<Time> last_used;
};

/// A browser's login.
struct SessionRecord {
  std::string secret_hash;
  std::string user;
  Time expires_at;
};

/// Tenants, users, and what they log in with. A new store has `first_tenant`, and no user.
class Accounts : public Table {
 public:
  using Table::Table;

  /// Rises whenever this process changes who may do what, so that a cache knows when it is stale.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  void add_tenant(const std::string& name);
  [[nodiscard]] Strings tenant_names() const;
  [[nodiscard]] Page<TenantRecord> list_tenants(const ListQuery& query) const;
  /// Refused while it has members or owns anything.
  void remove_tenant(const std::string& name);

  /// Role::none ends the membership.
  void set_membership(const std::string& user, const std::string& tenant, Role role);

  [[nodiscard]] bool has_users() const;
  void add_user(const UserRecord& user);
  [[nodiscard]] std::optional<UserRecord> find_user(const std::string& name) const;
  [[nodiscard]] UserRecord get_user(const std::string& name) const;
  [[nodiscard]] Page<UserRecord> list_users(const ListQuery& query) const;
  void edit_user(const std::string& name, const UserEdit& edit);
  /// Refused while the user owns anything, which would fall to the next user of that name.
  void remove_user(const std::string& name);
  /// `token` is the id of the one that was used, if any.
  void note_login(const std::string& user, const std::string& token, Time at);

  void add_token(const TokenRecord& token);
  [[nodiscard]] std::optional<TokenRecord> find_token(const std::string& id) const;
  [[nodiscard]] Page<TokenRecord> list_tokens(const ListQuery& query) const;
  void remove_token(const std::string& id);

  /// Also forgets the sessions that have expired.
  void add_session(const SessionRecord& session);
  [[nodiscard]] std::optional<SessionRecord> find_session(const std::string& secret_hash) const;
  void remove_session(const std::string& secret_hash);

 private:
  std::atomic<std::uint64_t> version_ = 0;
};

}  // namespace tutti
