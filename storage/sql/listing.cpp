#include "storage/sql/listing.hpp"

#include <charconv>
#include <deque>
#include <limits>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::sql {
namespace {

/// Well inside what the databases allow one statement.
constexpr std::size_t max_arguments = 10'000;
constexpr std::size_t max_clauses = 200;
constexpr std::size_t max_pattern_size = 4096;

Field field_named(const Listing& listing, std::string_view name) {
  for (const Field& field : listing.fields) {
    if (field.name == name) return field;
  }
  std::vector<Field> fields = listing.fields;
  if (!listing.owned.empty()) {
    const std::string table{listing.owned};
    fields.push_back({"tenant_name", table + ".tenant"});
    fields.push_back({"created_by", table + ".created_by"});
    fields.push_back({"visibility", table + ".visibility"});
    fields.push_back({"resource_availability", table + ".visibility"});
    fields.push_back({"created_at", table + ".created_at", Field::Type::time});
  }
  Strings names;
  for (const Field& field : fields) {
    if (field.name == name) return field;
    names.emplace_back(field.name);
  }
  throw invalid(
      fmt::format("cannot filter or sort by '{}'; the fields are {}", name, join(names, ", ")));
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

Argument argument_for(const Field& field, const std::string& text) {
  const auto expected = [&](std::string_view what) {
    return invalid(fmt::format("'{}' needs {}, not '{}'", field.name, what, text));
  };
  switch (field.type) {
    case Field::Type::integer:
      if (const auto number = parse_integer(text)) return *number;
      throw expected("an integer");
    case Field::Type::boolean:
      if (ascii_lower(text) == "true") return true;
      if (ascii_lower(text) == "false") return false;
      throw expected("true or false");
    case Field::Type::time:
      if (const auto time = parse_time(text)) return *time;
      throw expected("a time such as 2024-08-12T15:16:13Z");
    case Field::Type::text:
    case Field::Type::pattern:
      break;
  }
  return text;
}

/// A WHERE clause and its arguments.
class Conditions {
 public:
  void add(std::string clause, Arguments arguments = {}) {
    clauses_.push_back(std::move(clause));
    arguments_.insert(arguments_.end(), arguments);
  }

  void add_reach(Reach::Condition condition) {
    reach_ = std::move(condition);
    arguments_.insert(arguments_.end(), reach_.arguments.begin(), reach_.arguments.end());
    add(reach_.text);
  }

  void add_filter(const Field& field, const Strings& values) {
    if (values.empty()) return;
    if (field.type == Field::Type::pattern) return add_patterns(field, values);
    for (const std::string& value : values) arguments_.push_back(argument_for(field, value));
    add(fmt::format("{} IN ({})", field.expression, join(Strings(values.size(), "?"), ", ")));
  }

  void add_range(const Field& field, const ListQuery::Range& range) {
    if (!range.from.empty()) add(field.expression + " >= ?", {argument_for(field, range.from)});
    if (!range.to.empty()) add(field.expression + " < ?", {argument_for(field, range.to)});
  }

  void add_search(const Field& field, std::string part) {
    for (const char* special : {"\\", "%", "_"}) {
      part = replace_all(part, special, std::string{"\\"} + special);
    }
    add_patterns(field, {"%" + part + "%"});
  }

  [[nodiscard]] std::string text() const {
    if (clauses_.size() + patterns_.size() > max_clauses || arguments_.size() > max_arguments) {
      throw invalid(fmt::format("a list takes at most {} conditions and {} values", max_clauses,
                                max_arguments));
    }
    return clauses_.empty() ? "1 = 1" : join(clauses_, " AND ");
  }

  [[nodiscard]] const std::vector<Argument>& arguments() const { return arguments_; }

 private:
  void add_patterns(const Field& field, const Strings& patterns) {
    for (const std::string& pattern : patterns) {
      if (pattern.size() > max_pattern_size) {
        throw invalid(fmt::format("the text to look for in '{}' is too long", field.name));
      }
      arguments_.emplace_back(patterns_.emplace_back(pattern));
    }
    const std::string like = fmt::format("lower({}) LIKE lower(?) ESCAPE '\\'", field.expression);
    add("(" + join(Strings(patterns.size(), like), " OR ") + ")");
  }

  Strings clauses_;
  std::vector<Argument> arguments_;
  // What some of the arguments refer to.
  std::deque<std::string> patterns_;
  Reach::Condition reach_;
};

std::string order_by(const Listing& listing, const ListQuery& query) {
  if (query.sort.size() > max_clauses) throw invalid("too many fields to sort by");
  Strings terms;
  for (const ListQuery::Order& order : query.sort) {
    const Field field = field_named(listing, order.field);
    terms.push_back(fmt::format("{}{}", field.order_by.empty() ? field.expression : field.order_by,
                                order.descending ? " DESC" : ""));
  }
  // Ties follow the last direction, so that "newest first" holds within one millisecond too.
  const bool descending = !query.sort.empty() && query.sort.back().descending;
  for (const std::string& term : split(listing.order, ", ")) {
    terms.push_back(descending ? term + " DESC" : term);
  }
  return join(terms, ", ");
}

}  // namespace

std::string Listing::select(std::string_view where) const {
  return fmt::format("SELECT {} FROM {} WHERE {}", columns, from, where);
}

void Listing::run_where(Transaction& transaction, const Reach& reach, std::string_view where,
                        Arguments arguments, const Transaction::RowHandler& on_row) const {
  const Reach::Condition within = reach.condition(owned);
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

std::int64_t Listing::run(Transaction& transaction, const Reach& reach, const ListQuery& query,
                          const Transaction::RowHandler& on_row) const {
  Conditions conditions;
  if (!owned.empty()) conditions.add_reach(reach.condition(owned));
  if (!condition.empty()) conditions.add(std::string{condition});
  for (const auto& [name, values] : query.filters) {
    conditions.add_filter(field_named(*this, name), values);
  }
  for (const ListQuery::Range& range : query.ranges) {
    conditions.add_range(field_named(*this, range.field), range);
  }
  if (!query.search.empty()) conditions.add_search(fields.front(), query.search);

  const std::string where = conditions.text();
  const std::int64_t size = query.size.value_or(std::numeric_limits<std::int64_t>::max());
  std::vector<Argument> arguments = conditions.arguments();
  arguments.insert(arguments.end(), {size, query.offset});
  std::int64_t count = 0;
  transaction.run(
      fmt::format("{} ORDER BY {} LIMIT ? OFFSET ?", select(where), order_by(*this, query)),
      arguments, [&](Row& row) {
        ++count;
        on_row(row);
      });

  const bool saw_the_end = count < size && (count > 0 || query.offset == 0);
  if (saw_the_end) return query.offset + count;
  transaction.run(fmt::format("SELECT count(*) FROM {} WHERE {}", from, where),
                  conditions.arguments(), [&](Row& row) { count = row.integer(); });
  return count;
}

}  // namespace tutti::sql
