#pragma once

#include <string>
#include <vector>

#include "storage/postgres/connection.hpp"

namespace tutti::postgres {

/// A table that both databases have, for the jobs that treat all tables alike.
struct TableShape {
  struct Column {
    enum class Type { integer, text, blob };

    std::string name;
    Type type = Type::text;
    bool is_counted = false;  ///< The database numbers new rows.
  };

  std::string name;
  std::vector<Column> columns;

  /// "a, b, c"
  [[nodiscard]] std::string column_list() const;
};

/// Each comes after those that it refers to.
[[nodiscard]] std::vector<TableShape> shared_tables(Connection& connection);

/// Within a transaction, and some rows at a time: libpq would hold a whole result in memory.
void scan(Connection& connection, const std::string& query,
          const sql::Transaction::RowHandler& on_row);

}  // namespace tutti::postgres
