#include "storage/accounts.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;
using Type = sql::Field::Type;

const sql::Listing tokens{
    .columns = "id, username, secret_hash, description, created_at, expires_at",
    .from = "tokens",
    .fields = {{"id", "id"},
               {"username", "username"},
               {"description", "description"},
               {"created_at", "created_at", Type::time},
               {"expiration_date", "expires_at", Type::time}},
    .order = "id"};

TokenRecord read_token(Row& row) {
  return {row.text(), row.text(), row.text(), row.text(), row.time(), row.optional_time()};
}

}  // namespace

bool Accounts::has_tenant(const std::string& name) const {
  return database_.read([&](Transaction& db) {
    return db.integer("SELECT 1 FROM tenants WHERE name = ?", {name}).has_value();
  });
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
        {user.name, user.password_hash, user.role, user.created_at});
    if (added == 0) throw conflict(fmt::format("user '{}' already exists", user.name));
  });
}

std::optional<UserRecord> Accounts::find_user(const std::string& name) const {
  std::optional<UserRecord> user;
  database_.read([&](Transaction& db) {
    db.for_each("SELECT password_hash, role, created_at FROM users WHERE name = ?", {name},
                [&](Row& row) {
                  user = UserRecord{name, row.text(), row.text(), row.time()};
                });
  });
  return user;
}

void Accounts::add_token(const TokenRecord& token) {
  database_.write([&](Transaction& db) {
    db.execute(fmt::format("INSERT INTO tokens ({}) VALUES (?, ?, ?, ?, ?, ?)", tokens.columns),
               {token.id, token.user, token.secret_hash, token.description, token.created_at,
                token.expires_at});
  });
}

std::optional<TokenRecord> Accounts::find_token(const std::string& id) const {
  return database_.read(
      [&](Transaction& db) { return tokens.find(db, "id = ?", {id}, read_token); });
}

Page<TokenRecord> Accounts::list_tokens(const ListQuery& query) const {
  return tokens.page(database_, {}, query, read_token);
}

void Accounts::remove_token(const std::string& id) {
  database_.write([&](Transaction& db) {
    if (db.execute("DELETE FROM tokens WHERE id = ?", {id}) == 0) throw not_found("token", id);
  });
}

}  // namespace tutti
