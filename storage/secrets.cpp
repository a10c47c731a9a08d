#include "storage/secrets.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "storage/cipher.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;
using Type = sql::Field::Type;

const sql::Listing listing{.columns =
                               "name, tenant, created_by, visibility, created_at, hidden, "
                               "updated_at, structured, value_schema, value",
                           .from = "secrets",
                           .owned = "secrets",
                           .fields = {{"key", "name"},
                                      {"id", "name"},
                                      {"is_hidden_value", "hidden", Type::boolean},
                                      {"updated_at", "updated_at", Type::time}},
                           .order = "name"};

SecretRecord read_without_value(Row& row, const Cipher& cipher) {
  return {.name = row.text(),
          .ownership = read_ownership(row),
          .hidden = row.boolean(),
          .updated_at = row.time(),
          .structured = row.boolean(),
          .schema = row.skip_null() ? Value{} : cipher.open_value(row.bytes())};
}

}  // namespace

void Secrets::put(const SecretRecord& secret, bool replace) {
  const std::string sealed = cipher_.seal(secret.value);
  const std::string sealed_schema = cipher_.seal_value(secret.schema);
  const Ownership& owner = secret.ownership;
  const std::string_view if_taken =
      replace ? "UPDATE SET value = excluded.value, hidden = excluded.hidden, "
                "visibility = excluded.visibility, updated_at = excluded.updated_at, "
                "created_by = excluded.created_by, structured = excluded.structured, "
                "value_schema = excluded.value_schema"
              : "NOTHING";
  database_.write([&](Transaction& db) {
    require_unambiguous(db, "secrets", "name", "secret", secret.name, owner);
    const auto written =
        db.execute(fmt::format("INSERT INTO secrets ({}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                               "ON CONFLICT (name, tenant) DO {}",
                               listing.columns, if_taken),
                   {secret.name, owner.tenant, owner.created_by, owner.visibility, owner.created_at,
                    secret.hidden, secret.updated_at, secret.structured, sql::Blob{sealed_schema},
                    sql::Blob{sealed}});
    if (written == 0) throw conflict(fmt::format("secret '{}' already exists", secret.name));
  });
}

std::optional<SecretRecord> Secrets::find(const Reach& reach, const std::string& name) const {
  return database_.read([&](Transaction& db) {
    return listing.find(db, reach, "name = ?", {name}, [&](Row& row) {
      SecretRecord secret = read_without_value(row, cipher_);
      secret.value = cipher_.open(row.bytes());
      return secret;
    });
  });
}

SecretRecord Secrets::get(const Reach& reach, const std::string& name) const {
  return get_within(*this, reach, "secret", name);
}

Page<SecretRecord> Secrets::list(const Reach& reach, const ListQuery& query) const {
  return listing.page(database_, reach, query,
                      [&](Row& row) { return read_without_value(row, cipher_); });
}

Strings Secrets::values(const std::string& tenant) const {
  Strings values = database_.read([&](Transaction& db) {
    return db.texts("SELECT value FROM secrets WHERE tenant = ? OR visibility = 'global'",
                    {tenant});
  });
  for (std::string& value : values) value = cipher_.open(value);
  return values;
}

void Secrets::remove(const std::string& tenant, const std::string& name) {
  database_.write([&](Transaction& db) {
    if (db.execute("DELETE FROM secrets WHERE tenant = ? AND name = ?", {tenant, name}) == 0) {
      throw not_found("secret", name);
    }
  });
}

}  // namespace tutti
