#include "storage/store_move.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "storage/data_folder.hpp"
#include "storage/postgres/database.hpp"
#include "storage/postgres/tables.hpp"
#include "storage/postgres/writer.hpp"
#include "storage/scheduler_role.hpp"
#include "storage/sqlite/database.hpp"

namespace tutti {
namespace {

using postgres::TableShape;
using Type = TableShape::Column::Type;

/// A row's values, to be given to a statement. They last as long as the row.
std::vector<sql::Argument> values_of(const TableShape& table, sql::Row& row) {
  std::vector<sql::Argument> values;
  for (const TableShape::Column& column : table.columns) {
    if (row.skip_null()) {
      values.emplace_back(std::nullopt);
    } else if (column.type == Type::integer) {
      values.emplace_back(row.integer());
    } else if (column.type == Type::blob) {
      values.emplace_back(sql::Blob{row.bytes()});
    } else {
      values.emplace_back(row.bytes());
    }
  }
  return values;
}

/// Of a table's rows, in whatever order they come.
struct Checksum {
  std::int64_t rows = 0;
  std::uint64_t sum = 0;

  void add(const std::vector<sql::Argument>& values) {
    std::string spelt;
    for (const auto& [value] : values) {
      if (const auto* number = std::get_if<std::int64_t>(&value)) spelt += std::to_string(*number);
      if (const auto* text = std::get_if<std::string_view>(&value)) spelt += sha256_hex(*text);
      if (const auto* blob = std::get_if<sql::Blob>(&value)) spelt += sha256_hex(blob->bytes);
      spelt += ',';
    }
    ++rows;
    sum += std::stoull(sha256_hex(spelt).substr(0, 16), nullptr, 16);
  }

  bool operator==(const Checksum&) const = default;
};

/// No key is given out again, not even one whose row has been deleted.
void continue_counters(sql::Transaction& from, postgres::Connection& to, const TableShape& table) {
  for (const TableShape::Column& column : table.columns) {
    if (!column.is_counted) continue;
    const std::int64_t last = std::max(
        from.integer("SELECT seq FROM sqlite_sequence WHERE name = ?", {table.name}).value_or(0),
        from.integer(fmt::format("SELECT max({}) FROM {}", column.name, table.name)).value_or(0));
    to.execute("SELECT setval(pg_get_serial_sequence(?, ?), ?, false)",
               {table.name, column.name, last + 1});
  }
}

std::int64_t copy_table(sql::Transaction& from, postgres::Connection& to, const TableShape& table) {
  const std::string select = fmt::format("SELECT {} FROM {}", table.column_list(), table.name);
  const std::string insert =
      fmt::format("INSERT INTO {} ({}) VALUES ({})", table.name, table.column_list(),
                  join(Strings(table.columns.size(), "?"), ", "));
  // What the triggers would write is among the rows.
  to.run_script(fmt::format("ALTER TABLE {0} DISABLE TRIGGER USER; DELETE FROM {0}", table.name));
  Checksum sent;
  from.for_each(select, {}, [&](sql::Row& row) {
    const std::vector<sql::Argument> values = values_of(table, row);
    sent.add(values);
    to.run(insert, values, {});
  });
  to.run_script(fmt::format("ALTER TABLE {0} ENABLE TRIGGER USER; ANALYZE {0}", table.name));
  continue_counters(from, to, table);

  Checksum stored;
  postgres::scan(to, select, [&](sql::Row& row) { stored.add(values_of(table, row)); });
  if (stored != sent) {
    throw unavailable(
        fmt::format("the table '{}' did not arrive as it was, so nothing was copied", table.name));
  }
  return sent.rows;
}

}  // namespace

OrderedMap<std::int64_t> copy_store_to_postgres(const Path& folder, const std::string& url) {
  const Path file = database_in(folder);
  if (!std::filesystem::exists(file))
    throw invalid(fmt::format("there is no store in {}", folder.string()));
  const SchedulerRole no_daemon{folder, "tutti migrate-store"};
  const postgres::Address address{url, "tutti migrate-store"};
  static_cast<void>(postgres::open_database(address));

  postgres::Connection to{address};
  to.run_script(postgres::Writer::take_turn);
  if (to.integer("SELECT count(*) FROM key_check") > 0) {
    throw conflict(fmt::format("the database {} already holds a store", address.printable()));
  }
  OrderedMap<std::int64_t> counts;
  sqlite::open_database(file)->read([&](sql::Transaction& from) {
    for (const TableShape& table : postgres::shared_tables(to))
      counts.set(table.name, copy_table(from, to, table));
    for (const std::string& name :
         from.texts("SELECT name FROM sqlite_schema WHERE type = 'table'")) {
      if (counts.contains(name) || name.starts_with("sqlite_")) continue;
      throw unavailable(
          fmt::format("PostgreSQL has no place for the table '{}', so nothing was copied", name));
    }
  });
  to.run_script("COMMIT");
  return counts;
}

}  // namespace tutti
