#include "storage/labels.hpp"

#include <fmt/format.h>

#include "storage/sql/database.hpp"

namespace tutti {
namespace {

/// In `statement`, {0} is the labels' table and {1} says that the item of `l` is within reach.
Strings select(sql::Database& database, const Reach& reach, std::string_view resource,
               std::string_view statement, std::vector<sql::Argument> arguments) {
  const std::string_view kind = resource == "blueprints" ? "blueprint" : "deployment";
  const Reach::Condition condition = reach.condition("r");
  arguments.insert(arguments.end(), condition.arguments.begin(), condition.arguments.end());
  const std::string text =
      fmt::format(fmt::runtime(statement), fmt::format("{}_labels", kind),
                  fmt::format("EXISTS (SELECT 1 FROM {}s r WHERE r.key = l.item AND {})", kind,
                              condition.text));
  Strings texts;
  database.read([&](sql::Transaction& db) {
    db.run(text, arguments, [&](sql::Row& row) { texts.push_back(row.text()); });
  });
  return texts;
}

}  // namespace

Strings Labels::keys(const Reach& reach, std::string_view resource) const {
  return select(database_, reach, resource,
                "SELECT name FROM (SELECT DISTINCT name FROM {0}) n "
                "WHERE EXISTS (SELECT 1 FROM {0} l WHERE l.name = n.name AND {1}) ORDER BY name",
                {});
}

Strings Labels::values(const Reach& reach, std::string_view resource,
                       const std::string& key) const {
  return select(database_, reach, resource,
                "SELECT DISTINCT value FROM {0} l WHERE name = ? AND {1} ORDER BY value", {key});
}

}  // namespace tutti
