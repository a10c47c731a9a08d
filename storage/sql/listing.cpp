#include "storage/sql/listing.hpp"

#include <limits>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "storage/sql/conditions.hpp"

namespace tutti::sql {
namespace {

/// What has a field's value for a row.
std::string value_of(const Field& field) {
  if (field.within.empty()) return field.expression;
  if (!field.order_by.empty()) return std::string{field.order_by};
  throw invalid(fmt::format("cannot sort by '{}', of which a row may have several", field.name));
}

/// The databases differ on where nulls go, so an order must say. But that would cost PostgreSQL its
/// indexes on these columns, which are never null.
bool is_indexed(std::string_view terms) {
  static const Strings columns{"key",        "id",       "name",   "display_name",
                               "created_at", "sequence", "status", "latest_status"};
  return contains(columns, terms.substr(terms.rfind('.') + 1));
}

/// An ORDER BY clause, and its arguments. It refers to the query.
struct Ordering {
  Ordering(const Listing& listing, const ListQuery& query) {
    constexpr std::size_t most = 20;
    if (query.sort.size() > most) throw invalid("'_sort' has too many fields");
    for (const ListQuery::Order& order : query.sort) {
      const std::string terms = expression_for(listing, order.field);
      add(terms, order.descending);
      if (!is_indexed(terms)) text += order.descending ? " NULLS LAST" : " NULLS FIRST";
    }
    // Ties follow the last direction, so that "newest first" holds within one millisecond too.
    const bool descending = !query.sort.empty() && query.sort.back().descending;
    add(listing.order, descending);
  }

  std::string text;
  std::vector<Argument> arguments;

 private:
  std::string expression_for(const Listing& listing, std::string_view name) {
    constexpr std::string_view label = "label:";
    if (name.starts_with(label) && !listing.labelled.empty()) {
      arguments.emplace_back(name.substr(label.size()));
      return fmt::format(
          "(SELECT value FROM {}_labels WHERE item = {} AND name = lower(?) ORDER BY value LIMIT "
          "1)",
          listing.labelled, listing.key);
    }
    const Field field = listing.field(name);
    return field.order_by.empty() ? value_of(field) : std::string{field.order_by};
  }

  /// Each of the terms, which are parted by the commas outside parentheses, takes the direction.
  void add(std::string_view terms, bool descending) {
    const char* direction = descending ? " DESC" : "";
    if (!text.empty()) text += ", ";
    int depth = 0;
    for (const char character : terms) {
      depth += static_cast<int>(character == '(') - static_cast<int>(character == ')');
      if (character == ',' && depth == 0) text += direction;
      text += character;
    }
    text += direction;
  }
};

}  // namespace

Field Listing::field(std::string_view name) const {
  for (const Field& own : fields) {
    if (own.name == name) return own;
  }
  if (name == "_id" || name == "_name") return fields.front();
  std::vector<Field> all = fields;
  if (!owned.empty()) {
    const std::string table{owned};
    all.push_back({"tenant_name", table + ".tenant"});
    all.push_back({"created_by", table + ".created_by"});
    all.push_back({"visibility", table + ".visibility"});
    all.push_back({"resource_availability", table + ".visibility"});
    all.push_back(
        {"private_resource", "(" + table + ".visibility = 'private')", Field::Type::boolean});
    all.push_back({"created_at", table + ".created_at", Field::Type::time});
  }
  Strings names;
  for (const Field& other : all) {
    if (other.name == name) return other;
    if (!other.name.starts_with('_') && !contains(names, other.name))
      names.emplace_back(other.name);
  }
  throw invalid(
      fmt::format("cannot filter or sort by '{}'; the fields are {}", name, join(names, ", ")));
}

std::string Listing::select(std::string_view where) const {
  return fmt::format("SELECT {} FROM {} WHERE {}", columns, from, where);
}

void Listing::run_where(Transaction& transaction, const Reach& reach, std::string_view where,
                        Arguments arguments, const Transaction::RowHandler& on_row) const {
  const Reach::Condition within = reach.condition(owned, owner);
  std::string statement = select(fmt::format("({}) AND {}", where, within.text));
  std::vector<Argument> all{arguments};
  all.insert(all.end(), within.arguments.begin(), within.arguments.end());
  // A global row's name is unique, so only a reach over several tenants can meet a name twice.
  if (reach.everywhere || reach.joined.size() + reach.administered.size() > 1) {
    statement += fmt::format(" ORDER BY {}.tenant = ?", owned);
    all.emplace_back(reach.tenant);
  }
  transaction.run(statement, all, on_row);
}

std::vector<Key> Listing::keys(Transaction& transaction, const Reach& reach,
                               const ListQuery& query) const {
  std::vector<Key> keys;
  run(transaction, reach, query, [&](Row& row) { keys.push_back(row.integer()); });
  return keys;
}

std::int64_t Listing::read_page(Transaction& transaction, const Reach& reach,
                                const ListQuery& query,
                                const Transaction::RowHandler& on_row) const {
  const Conditions conditions{transaction, *this, reach, query,
                              query.size ? Conditions::Goal::one_page : Conditions::Goal::all_rows};
  const Ordering ordering{*this, query};
  std::string where =
      fmt::format("{} ORDER BY {} LIMIT ? OFFSET ?", conditions.text(), ordering.text);
  std::vector<Argument> arguments = conditions.arguments();
  arguments.insert(arguments.end(), ordering.arguments.begin(), ordering.arguments.end());
  arguments.insert(arguments.end(),
                   {query.size.value_or(std::numeric_limits<std::int64_t>::max()), query.offset});
  if (!searched.empty()) {
    where = fmt::format("{0} IN (SELECT {0} FROM {1} WHERE {2}) ORDER BY {3}", key, searched, where,
                        ordering.text);
    arguments.insert(arguments.end(), ordering.arguments.begin(), ordering.arguments.end());
  }
  std::int64_t rows = 0;
  transaction.run(select(where), arguments, [&](Row& row) {
    ++rows;
    on_row(row);
  });
  return rows;
}

std::int64_t Listing::count(Transaction& transaction, const Reach& reach, const ListQuery& query,
                            std::string_view aggregate) const {
  const Conditions conditions{transaction, *this, reach, query};
  std::int64_t total = 0;
  transaction.run(fmt::format("SELECT {} FROM {} WHERE {}", aggregate,
                              searched.empty() ? from : searched, conditions.text()),
                  conditions.arguments(), [&](Row& row) { total = row.integer(); });
  return total;
}

std::int64_t Listing::run(Transaction& transaction, const Reach& reach, const ListQuery& query,
                          const Transaction::RowHandler& on_row) const {
  const std::int64_t rows = read_page(transaction, reach, query, on_row);
  const bool saw_the_end = rows != query.size && (rows > 0 || query.offset == 0);
  return saw_the_end ? query.offset + rows : count(transaction, reach, query);
}

Tallies Listing::tally(Database& database, const Reach& reach, const ListQuery& query,
                       const Strings& names) const {
  Strings values;
  Strings positions;
  std::vector<bool> is_number;
  for (const std::string& name : names) {
    values.push_back(value_of(field(name)));
    positions.push_back(std::to_string(values.size()));
    is_number.push_back(field(name).type == Field::Type::integer);
  }
  Tallies tallies;
  database.read([&](Transaction& transaction) {
    const Conditions conditions{transaction, *this, reach, query};
    transaction.run(
        fmt::format("SELECT {0}, count(*) FROM {1} WHERE {2} GROUP BY {3} ORDER BY {4} NULLS FIRST",
                    join(values, ", "), searched.empty() ? from : searched, conditions.text(),
                    join(positions, ", "), join(positions, " NULLS FIRST, ")),
        conditions.arguments(), [&](Row& row) {
          Tally& counted = tallies.emplace_back();
          for (const bool number : is_number) {
            counted.values.push_back(number ? Value{row.optional_integer()}
                                            : Value{row.optional_text()});
          }
          counted.count = row.integer();
        });
  });
  return tallies;
}

}  // namespace tutti::sql
