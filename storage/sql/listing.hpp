#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/reach.hpp"
#include "storage/sql/database.hpp"

namespace tutti::sql {

/// A field that a ListQuery may name. One whose name begins with `_` is for our own queries.
struct Field {
  enum class Type { text, pattern, integer, boolean, time };

  std::string_view name;
  std::string expression;
  Type type = Type::text;     ///< A pattern is filtered with LIKE, in any case.
  std::string_view order_by;  ///< Sorts in place of the expression, if given.

  /// For a field in another table: the condition to put around a test of the expression, which
  /// `{}` stands for. It can be sorted and counted by only with `order_by`.
  std::string_view within;
};

/// How one kind of record is listed. Only its own text reaches the SQL; users' goes as arguments.
struct Listing {
  std::string_view columns;
  std::string_view from;

  /// Optional: those of the tables that the fields are in, and the column that names a row. Rows
  /// are then found, sorted and counted there, and only the page's are joined to the rest.
  std::string_view searched;
  std::string_view key;

  /// The table with the columns of an Ownership, which become fields too. Only rows within
  /// reach are listed. Empty for what no tenant owns.
  std::string_view owned;
  std::string_view owner;  ///< See Reach::condition.

  std::string_view condition;  ///< What every row must meet, if anything.
  std::vector<Field> fields;   ///< The first is for `search`, and is `_id` and `_name` too.
  std::string_view order;      ///< When none is asked for, and for ties.

  /// "blueprint" or "deployment", if the rows have labels and stored filters. It needs `key`.
  std::string_view labelled;

  /// Throws an Error that lists those there are.
  [[nodiscard]] Field field(std::string_view name) const;

  /// Calls `on_row` for the rows of the page, and returns how many it had.
  std::int64_t read_page(Transaction& transaction, const Reach& reach, const ListQuery& query,
                         const Transaction::RowHandler& on_row) const;

  /// `aggregate` over the rows of all pages.
  [[nodiscard]] std::int64_t count(Transaction& transaction, const Reach& reach,
                                   const ListQuery& query,
                                   std::string_view aggregate = "count(*)") const;

  /// Counts the rows of all pages by the values of some fields.
  [[nodiscard]] Tallies tally(Database& database, const Reach& reach, const ListQuery& query,
                              const Strings& names) const;

  /// Calls `on_row` for the rows of the page, and returns how many there are on all pages.
  std::int64_t run(Transaction& transaction, const Reach& reach, const ListQuery& query,
                   const Transaction::RowHandler& on_row) const;

  template <typename Read>
  auto page(Database& database, const Reach& reach, const ListQuery& query,
            const Read& read) const {
    Page<std::invoke_result_t<Read, Row&>> page;
    database.read([&](Transaction& transaction) {
      page.total =
          run(transaction, reach, query, [&](Row& row) { page.items.push_back(read(row)); });
      if (query.rules.empty() && query.filter_ids.empty()) return;
      ListQuery unruled = query;
      unruled.rules.clear();
      unruled.filter_ids.clear();
      page.filtered = count(transaction, reach, unruled) - page.total;
    });
    return page;
  }

  /// The first column of each row of the page.
  [[nodiscard]] std::vector<Key> keys(Transaction& transaction, const Reach& reach,
                                      const ListQuery& query) const;

  /// The row that meets `where`, whichever tenant's it is.
  template <typename Read>
  auto find(Transaction& transaction, std::string_view where, Arguments arguments,
            const Read& read) const {
    std::optional<std::invoke_result_t<Read, Row&>> record;
    transaction.for_each(select(where), arguments, [&](Row& row) { record = read(row); });
    return record;
  }

  /// The row within reach that meets `where`.
  template <typename Read>
  auto find(Transaction& transaction, const Reach& reach, std::string_view where,
            Arguments arguments, const Read& read) const {
    std::optional<std::invoke_result_t<Read, Row&>> record;
    run_where(transaction, reach, where, arguments, [&](Row& row) { record = read(row); });
    return record;
  }

  /// Calls `on_row` for the rows within reach that meet `where`, those of its own tenant last.
  void run_where(Transaction& transaction, const Reach& reach, std::string_view where,
                 Arguments arguments, const Transaction::RowHandler& on_row) const;

  [[nodiscard]] std::string select(std::string_view where) const;
};

}  // namespace tutti::sql
