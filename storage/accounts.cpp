// Tenants and users. Their tokens and sessions are in credentials.cpp.

#include "storage/accounts.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;
using Type = sql::Field::Type;

const sql::Listing tenants{
    .columns = "name", .from = "tenants", .fields = {{"name", "name"}}, .order = "name"};

const sql::Listing users{.columns =
                             "name, password_hash, role, created_at, active, "
                             "show_getting_started, first_login_at, last_login_at",
                         .from = "users",
                         .fields = {{"username", "name"},
                                    {"role", "role"},
                                    {"active", "active", Type::boolean},
                                    {"created_at", "created_at", Type::time},
                                    {"first_login_at", "first_login_at", Type::time},
                                    {"last_login_at", "last_login_at", Type::time}},
                         .order = "name"};

/// The tables whose rows have a `tenant` and a `created_by`, and what a user calls those rows.
const OrderedMap<std::string> possessions{
    {"deployments", "deployments"}, {"blueprints", "blueprints"},
    {"secrets", "secrets"},         {"sites", "sites"},
    {"filters", "filters"},         {"deployment_groups", "deployment groups"},
    {"plugins", "plugins"},         {"webhooks", "webhooks"}};

/// `statement` selects a name and a role.
OrderedMap<Role> read_roles(Transaction& db, std::string_view statement, const std::string& name) {
  OrderedMap<Role> roles;
  db.for_each(statement, {name}, [&](Row& row) {
    const std::string key = row.text();
    roles.set(key, tenant_role_from(row.bytes()).value_or(Role::none));
  });
  return roles;
}

TenantRecord read_tenant(Transaction& db, Row& row) {
  const std::string name = row.text();
  return {name, read_roles(db, "SELECT username, role FROM memberships WHERE tenant = ? ORDER BY 1",
                           name)};
}

UserRecord read_user(Transaction& db, Row& row) {
  UserRecord user{row.text(),    row.text(),    row.bytes() == "sys_admin", row.time(),
                  row.boolean(), row.boolean(), row.optional_time(),        row.optional_time()};
  user.tenants = read_roles(
      db, "SELECT tenant, role FROM memberships WHERE username = ? ORDER BY 1", user.name);
  return user;
}

std::optional<UserRecord> user_named(Transaction& db, const std::string& name) {
  return users.find(db, "name = ?", {name}, [&](Row& row) { return read_user(db, row); });
}

bool tenant_exists(Transaction& db, const std::string& name) {
  return db.integer("SELECT 1 FROM tenants WHERE name = ?", {name}).has_value();
}

template <typename Record>
Page<Record> page_of(Transaction& db, const sql::Listing& listing, const ListQuery& query,
                     Record (*read)(Transaction&, Row&)) {
  Page<Record> page;
  page.total = listing.run(db, {}, query, [&](Row& row) { page.items.push_back(read(db, row)); });
  return page;
}

Error still_has(std::string_view what, const std::string& name, std::string_view rows) {
  return invalid(fmt::format("cannot delete {} '{}', which still has {}", what, name, rows),
                 "dependent_exists_error");
}

void require_no_possessions(Transaction& db, std::string_view what, std::string_view column,
                            const std::string& name) {
  for (const auto& [table, rows] : possessions) {
    if (db.integer(fmt::format("SELECT 1 FROM {} WHERE {} = ? LIMIT 1", table, column), {name})) {
      throw still_has(what, name, rows);
    }
  }
}

}  // namespace

Role UserRecord::role_in(const std::string& tenant) const {
  if (is_sys_admin) return Role::sys_admin;
  const Role* role = tenants.find(tenant);
  return role != nullptr ? *role : Role::none;
}

void Accounts::add_tenant(const std::string& name) {
  database_.write([&](Transaction& db) {
    if (db.execute("INSERT INTO tenants VALUES (?) ON CONFLICT DO NOTHING", {name}) == 0) {
      throw conflict(fmt::format("tenant '{}' already exists", name));
    }
  });
  ++version_;
}

Strings Accounts::tenant_names() const {
  return database_.read(
      [](Transaction& db) { return db.texts("SELECT name FROM tenants ORDER BY name"); });
}

Page<TenantRecord> Accounts::list_tenants(const ListQuery& query) const {
  return database_.read([&](Transaction& db) { return page_of(db, tenants, query, read_tenant); });
}

void Accounts::remove_tenant(const std::string& name) {
  database_.write([&](Transaction& db) {
    require_no_possessions(db, "tenant", "tenant", name);
    const Strings members = db.texts("SELECT username FROM memberships WHERE tenant = ?", {name});
    if (!members.empty()) {
      throw invalid(fmt::format("cannot delete tenant '{}', which still has the members {}", name,
                                some_of(members)),
                    "dependent_exists_error");
    }
    if (db.execute("DELETE FROM tenants WHERE name = ?", {name}) == 0) {
      throw not_found("tenant", name);
    }
  });
  ++version_;
}

void Accounts::set_membership(const std::string& user, const std::string& tenant, Role role) {
  database_.write([&](Transaction& db) {
    if (!user_named(db, user)) throw not_found("user", user);
    if (!tenant_exists(db, tenant)) throw not_found("tenant", tenant);
    db.execute("DELETE FROM memberships WHERE username = ? AND tenant = ?", {user, tenant});
    if (role == Role::none) return;
    db.execute("INSERT INTO memberships VALUES (?, ?, ?)", {user, tenant, to_string(role)});
  });
  ++version_;
}

bool Accounts::has_users() const {
  return database_.read(
      [](Transaction& db) { return db.integer("SELECT 1 FROM users LIMIT 1").has_value(); });
}

void Accounts::add_user(const UserRecord& user) {
  database_.write([&](Transaction& db) {
    const auto added = db.execute(
        "INSERT INTO users (name, password_hash, role, created_at) VALUES (?, ?, ?, ?) "
        "ON CONFLICT DO NOTHING",
        {user.name, user.password_hash, user.system_role(), user.created_at});
    if (added == 0) throw conflict(fmt::format("user '{}' already exists", user.name));
  });
}

std::optional<UserRecord> Accounts::find_user(const std::string& name) const {
  return database_.read([&](Transaction& db) { return user_named(db, name); });
}

UserRecord Accounts::get_user(const std::string& name) const {
  return found(find_user(name), "user", name);
}

Page<UserRecord> Accounts::list_users(const ListQuery& query) const {
  return database_.read([&](Transaction& db) { return page_of(db, users, query, read_user); });
}

void Accounts::edit_user(const std::string& name, const UserEdit& edit) {
  database_.write([&](Transaction& db) {
    UserRecord user = found(user_named(db, name), "user", name);
    user.is_sys_admin = edit.is_sys_admin.value_or(user.is_sys_admin);
    db.execute(
        "UPDATE users SET password_hash = ?, role = ?, active = ?, show_getting_started = ? "
        "WHERE name = ?",
        {edit.password_hash.value_or(user.password_hash), user.system_role(),
         edit.active.value_or(user.active),
         edit.show_getting_started.value_or(user.show_getting_started), name});
    if (edit.password_hash || edit.active == false) {
      db.execute("DELETE FROM sessions WHERE username = ?", {name});
    }
  });
  ++version_;
}

void Accounts::remove_user(const std::string& name) {
  database_.write([&](Transaction& db) {
    require_no_possessions(db, "user", "created_by", name);
    // A schedule runs with its creator's rights.
    if (db.integer("SELECT 1 FROM schedules WHERE created_by = ? LIMIT 1", {name})) {
      throw still_has("user", name, "schedules");
    }
    if (db.execute("DELETE FROM users WHERE name = ?", {name}) == 0) throw not_found("user", name);
  });
  ++version_;
}

void Accounts::note_login(const std::string& user, const std::string& token, Time at) {
  database_.write([&](Transaction& db) {
    db.execute(
        "UPDATE users SET first_login_at = coalesce(first_login_at, ?), last_login_at = ? "
        "WHERE name = ?",
        {at, at, user});
    db.execute("UPDATE tokens SET last_used = ? WHERE id = ?", {at, token});
  });
}

}  // namespace tutti
