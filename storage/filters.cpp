#include "storage/filters.hpp"

#include <fmt/format.h>

#include "core/json.hpp"
#include "storage/filter_rows.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Transaction;
using Type = sql::Field::Type;

const sql::Listing listing{
    .columns = "key, id, tenant, created_by, visibility, created_at, resource, rules, updated_at",
    .from = "filters",
    .owned = "filters",
    .fields = {{"id", "id"},
               {"resource", "resource"},
               {"is_system_filter", "(id LIKE 'csys-%')", Type::boolean},
               {"updated_at", "updated_at", Type::time}},
    .order = "id"};

FilterRecord read_filter(sql::Row& row) {
  return {row.integer(),
          row.text(),
          read_ownership(row),
          row.text(),
          read_filter_rules(parse_json(row.bytes()).as_list()),
          row.time()};
}

std::string rules_column(const FilterRules& rules) {
  List stored;
  for (const FilterRule& rule : rules) stored.push_back(to_value(rule));
  return to_json(stored);
}

void check_name(Transaction& db, const FilterRecord& filter) {
  require_unambiguous(db, "filters", "resource || '/' || id", "filter",
                      filter.resource + "/" + filter.id, filter.ownership);
}

}  // namespace

FilterRecord get_filter(Transaction& db, const Reach& reach, std::string_view resource,
                        const std::string& id) {
  return found(listing.find(db, reach, "resource = ? AND id = ?", {resource, id}, read_filter),
               "filter", id);
}

void Filters::add(const FilterRecord& filter) {
  const Ownership& owner = filter.ownership;
  database_.write([&](Transaction& db) {
    check_name(db, filter);
    const std::int64_t added = db.execute(
        "INSERT INTO filters (id, tenant, created_by, visibility, created_at, updated_at, "
        "resource, rules) VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        {filter.id, owner.tenant, owner.created_by, owner.visibility, owner.created_at,
         owner.created_at, filter.resource, rules_column(filter.rules)});
    if (added == 0) throw conflict(fmt::format("filter '{}' already exists", filter.id));
  });
}

FilterRecord Filters::get(const Reach& reach, const std::string& resource,
                          const std::string& id) const {
  return database_.read([&](Transaction& db) { return get_filter(db, reach, resource, id); });
}

Page<FilterRecord> Filters::list(const Reach& reach, const std::string& resource,
                                 ListQuery query) const {
  query.filters.set("resource", {resource});
  return listing.page(database_, reach, query, read_filter);
}

void Filters::save(const FilterRecord& filter) {
  database_.write([&](Transaction& db) {
    check_name(db, filter);
    db.execute(
        "UPDATE filters SET rules = ?, visibility = ?, updated_at = ? WHERE key = ?",
        {rules_column(filter.rules), filter.ownership.visibility, current_time(), filter.key});
  });
}

void Filters::remove(Key filter) {
  database_.write(
      [&](Transaction& db) { db.execute("DELETE FROM filters WHERE key = ?", {filter}); });
}

}  // namespace tutti
