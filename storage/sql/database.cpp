#include "storage/sql/database.hpp"

namespace tutti::sql {

std::optional<std::string> Row::optional_text() {
  if (skip_null()) return std::nullopt;
  return text();
}

std::optional<std::int64_t> Row::optional_integer() {
  if (skip_null()) return std::nullopt;
  return integer();
}

std::optional<Time> Row::optional_time() {
  if (skip_null()) return std::nullopt;
  return time();
}

std::int64_t Transaction::execute(std::string_view statement, Arguments arguments) {
  return run(statement, {arguments.begin(), arguments.size()}, {});
}

void Transaction::for_each(std::string_view statement, Arguments arguments,
                           const RowHandler& on_row) {
  run(statement, {arguments.begin(), arguments.size()}, on_row);
}

std::vector<std::string> Transaction::texts(std::string_view statement, Arguments arguments) {
  std::vector<std::string> values;
  for_each(statement, arguments, [&](Row& row) { values.push_back(row.text()); });
  return values;
}

std::vector<std::int64_t> Transaction::integers(std::string_view statement, Arguments arguments) {
  std::vector<std::int64_t> values;
  for_each(statement, arguments, [&](Row& row) { values.push_back(row.integer()); });
  return values;
}

std::optional<std::string> Transaction::text(std::string_view statement, Arguments arguments) {
  std::optional<std::string> value;
  for_each(statement, arguments, [&](Row& row) { value = row.optional_text(); });
  return value;
}

std::optional<std::int64_t> Transaction::integer(std::string_view statement, Arguments arguments) {
  std::optional<std::int64_t> value;
  for_each(statement, arguments, [&](Row& row) { value = row.optional_integer(); });
  return value;
}

}  // namespace tutti::sql
