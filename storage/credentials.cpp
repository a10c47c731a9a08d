// The tokens and sessions of Accounts.

#include "core/error.hpp"
#include "storage/accounts.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;
using Type = sql::Field::Type;

const sql::Listing tokens{
    .columns = "id, username, secret_hash, description, created_at, expires_at, last_used",
    .from = "tokens",
    .fields = {{"id", "id"},
               {"username", "username"},
               {"description", "description"},
               {"created_at", "created_at", Type::time},
               {"expiration_date", "expires_at", Type::time},
               {"last_used", "last_used", Type::time}},
    .order = "id"};

TokenRecord read_token(Row& row) {
  return {row.text(), row.text(),          row.text(),         row.text(),
          row.time(), row.optional_time(), row.optional_time()};
}

void require_user(Transaction& db, const std::string& name) {
  if (!db.integer("SELECT 1 FROM users WHERE name = ?", {name})) throw not_found("user", name);
}

}  // namespace

void Accounts::add_token(const TokenRecord& token) {
  database_.write([&](Transaction& db) {
    require_user(db, token.user);
    db.execute(
        "INSERT INTO tokens (id, username, secret_hash, description, created_at, expires_at) "
        "VALUES (?, ?, ?, ?, ?, ?)",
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
  ++version_;
}

void Accounts::add_session(const SessionRecord& session) {
  database_.write([&](Transaction& db) {
    require_user(db, session.user);
    db.execute("DELETE FROM sessions WHERE expires_at <= ?", {current_time()});
    db.execute("INSERT INTO sessions VALUES (?, ?, ?)",
               {session.secret_hash, session.user, session.expires_at});
  });
}

std::optional<SessionRecord> Accounts::find_session(const std::string& secret_hash) const {
  std::optional<SessionRecord> session;
  database_.read([&](Transaction& db) {
    db.for_each("SELECT username, expires_at FROM sessions WHERE secret_hash = ?", {secret_hash},
                [&](Row& row) {
                  session = SessionRecord{secret_hash, row.text(), row.time()};
                });
  });
  return session;
}

void Accounts::remove_session(const std::string& secret_hash) {
  database_.write([&](Transaction& db) {
    db.execute("DELETE FROM sessions WHERE secret_hash = ?", {secret_hash});
  });
  ++version_;
}

}  // namespace tutti
