#include "storage/postgres/tables.hpp"

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text.hpp"

namespace tutti::postgres {

std::string TableShape::column_list() const {
  Strings names;
  for (const Column& column : columns) names.push_back(column.name);
  return join(names, ", ");
}

std::vector<TableShape> shared_tables(Connection& connection) {
  using Type = TableShape::Column::Type;
  const Strings names = connection.texts(R"sql(
    WITH RECURSIVE depths (relation, depth) AS (
      SELECT oid, 0 FROM pg_class WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace
        AND relname NOT IN ('tutti_schema', 'managers', 'locks', 'last_commits')
      UNION SELECT conrelid, depth + 1 FROM pg_constraint JOIN depths ON confrelid = relation
        WHERE conrelid <> confrelid)
    SELECT relation::regclass::text FROM depths GROUP BY relation ORDER BY max(depth), 1)sql");
  std::vector<TableShape> tables;
  for (const std::string& name : names) {
    TableShape& table = tables.emplace_back(TableShape{name});
    connection.for_each(
        "SELECT column_name, data_type, is_identity = 'YES' FROM information_schema.columns "
        "WHERE table_schema = current_schema() AND table_name = ? ORDER BY ordinal_position",
        {name}, [&](sql::Row& row) {
          std::string column = row.text();
          const std::string type = row.text();
          table.columns.push_back({std::move(column),
                                   type == "bigint"  ? Type::integer
                                   : type == "bytea" ? Type::blob
                                                     : Type::text,
                                   row.boolean()});
        });
  }
  return tables;
}

void scan(Connection& connection, const std::string& query,
          const sql::Transaction::RowHandler& on_row) {
  // A prepared FETCH is tied to the columns that it first gave, so each cursor has a new name.
  const std::string cursor = "scan_" + random_text(12);
  connection.run_script(fmt::format("DECLARE {} NO SCROLL CURSOR FOR {}", cursor, query));
  while (connection.run("FETCH 32 FROM " + cursor, {}, on_row) > 0) {
  }
  connection.run_script("CLOSE " + cursor);
}

}  // namespace tutti::postgres
