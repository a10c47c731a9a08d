#include "storage/postgres/database.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "storage/postgres/dialect.hpp"
#include "storage/postgres/listener.hpp"
#include "storage/postgres/pool.hpp"
#include "storage/postgres/tables.hpp"
#include "storage/postgres/writer.hpp"
#include "storage/sql/migrations.hpp"

namespace tutti::postgres {
namespace {

constexpr std::size_t max_readers = 8;

class Database final : public sql::Database {
 public:
  explicit Database(const Address& address) : address_{address} {}

  void run_read(const Work& work) override {
    readers_.use("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", std::cref(work));
  }

  void run_write(const Work& work) override {
    writer_.require_sure();
    writes_.run(work);
  }

  void listen(std::function<void()> listener) override {
    listener_ = {};
    if (listener) listener_ = postgres::listen(address_, Writer::channel, std::move(listener));
  }

 private:
  Address address_;
  Pool readers_{address_, max_readers};
  Writer writer_{address_};
  sql::WriteQueue writes_{writer_};
  std::jthread listener_;
};

std::size_t schema_version(Connection& connection, const std::string& name) {
  if (connection.text("SHOW server_encoding") != "UTF8") {
    throw unavailable(fmt::format("the database {} must have the encoding UTF8", name));
  }
  if (connection.integer("SELECT to_regclass('tutti_schema') IS NOT NULL") == 1) {
    return static_cast<std::size_t>(connection.integer("SELECT version FROM tutti_schema").value());
  }
  if (connection.integer("SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()") >
      0) {
    throw unavailable(fmt::format("{} is not a Tutti database, and is not empty", name));
  }
  connection.run_script("CREATE TABLE tutti_schema AS SELECT 0 AS version");
  return 0;
}

void migrate(const Address& address) {
  Connection connection{address};
  // Another manager's migration may be long.
  connection.run_script(fmt::format("SET lock_timeout = 0; {}", Writer::take_turn));
  const std::size_t found = schema_version(connection, address.printable());
  sql::require_known_schema(found, address.printable());
  const std::vector<std::string> migrations = sql::migrations("postgresql");
  for (std::size_t version = found; version < migrations.size(); ++version) {
    connection.run_script(translate_schema(migrations[version]));
    connection.execute("UPDATE tutti_schema SET version = ?", {version + 1});
  }
  connection.run_script("COMMIT");
}

}  // namespace

std::unique_ptr<sql::Database> open_database(const Address& address) {
  migrate(address);
  return std::make_unique<Database>(address);
}

void rewrite_blobs(const Address& address,
                   const std::function<std::string(std::string_view)>& rewrite) {
  Connection connection{address};
  connection.run_script(fmt::format("{}; LOCK TABLE managers", Writer::take_turn));
  if (const auto name = connection.text("SELECT name FROM managers WHERE lease_until > now()")) {
    throw conflict(fmt::format("stop every manager first: '{}' is running", *name));
  }
  for (const TableShape& table : shared_tables(connection)) {
    for (const TableShape::Column& column : table.columns) {
      if (column.type != TableShape::Column::Type::blob) continue;
      const std::string update =
          fmt::format("UPDATE {} SET {} = ? WHERE ctid = ?", table.name, column.name);
      scan(connection,
           fmt::format("SELECT {1}, ctid FROM {0} WHERE {1} IS NOT NULL", table.name, column.name),
           [&](sql::Row& row) {
             const std::string rewritten = rewrite(row.bytes());
             connection.execute(update, {sql::Blob{rewritten}, row.bytes()});
           });
    }
  }
  connection.run_script("COMMIT");
}

}  // namespace tutti::postgres
