#include "storage/sites.hpp"

#include <fmt/format.h>

#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Transaction;

const sql::Listing listing{
    .columns = "key, id, tenant, created_by, visibility, created_at, location",
    .from = "sites",
    .owned = "sites",
    .fields = {{"name", "id"}, {"id", "id"}, {"location", "location"}},
    .order = "id"};

SiteRecord read_site(sql::Row& row) {
  return {row.integer(), row.text(), read_ownership(row), row.text()};
}

void require_free_name(Transaction& db, const SiteRecord& site) {
  if (db.integer("SELECT key FROM sites WHERE id = ? AND tenant = ? AND key <> ?",
                 {site.name, site.ownership.tenant, site.key})) {
    throw conflict(fmt::format("site '{}' already exists", site.name));
  }
  require_unambiguous(db, "sites", "id", "site", site.name, site.ownership);
}

}  // namespace

void Sites::add(const SiteRecord& site) {
  const Ownership& owner = site.ownership;
  database_.write([&](Transaction& db) {
    require_free_name(db, site);
    db.execute(
        "INSERT INTO sites (id, tenant, created_by, visibility, created_at, location) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        {site.name, owner.tenant, owner.created_by, owner.visibility, owner.created_at,
         site.location});
  });
}

SiteRecord Sites::get(const Reach& reach, const std::string& name) const {
  return database_.read([&](Transaction& db) {
    return found(listing.find(db, reach, "id = ?", {name}, read_site), "site", name);
  });
}

Page<SiteRecord> Sites::list(const Reach& reach, const ListQuery& query) const {
  return listing.page(database_, reach, query, read_site);
}

void Sites::save(const SiteRecord& site) {
  database_.write([&](Transaction& db) {
    require_free_name(db, site);
    db.execute("UPDATE sites SET id = ?, location = ?, visibility = ? WHERE key = ?",
               {site.name, site.location, site.ownership.visibility, site.key});
  });
}

void Sites::remove(Key site) {
  database_.write([&](Transaction& db) { db.execute("DELETE FROM sites WHERE key = ?", {site}); });
}

}  // namespace tutti
