#include "storage/uploaded_plugins.hpp"

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/text.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;

const sql::Listing listing{
    .columns =
        "key, id, tenant, created_by, visibility, created_at, name, version, title, details, tasks",
    .from = "plugins",
    .owned = "plugins",
    .fields = {{"package_name", "name"}},
    .order = "key"};

PluginRecord read_plugin(Row& row) {
  return {.key = row.integer(),
          .id = row.text(),
          .ownership = read_ownership(row),
          .name = row.text(),
          .version = row.text(),
          .title = row.text(),
          .details = parse_json(row.bytes()).as_map(),
          .tasks = parse_json(row.bytes()).as_strings()};
}

}  // namespace

void UploadedPlugins::add(const PluginRecord& plugin, const OrderedMap<std::string>& files,
                          std::string_view archive) {
  const Ownership& owner = plugin.ownership;
  database_.write([&](Transaction& db) {
    const std::optional<Key> key = db.integer(
        "INSERT INTO plugins (id, tenant, created_by, visibility, created_at, name, version, "
        "title, details, tasks) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT DO NOTHING RETURNING key",
        {plugin.id, owner.tenant, owner.created_by, owner.visibility, owner.created_at, plugin.name,
         plugin.version, plugin.title, to_json(plugin.details), to_json(plugin.tasks)});
    if (!key) {
      throw conflict(fmt::format("plugin '{}' {} already exists", plugin.name, plugin.version));
    }
    constexpr std::string_view insert = "INSERT INTO plugin_files VALUES (?, ?, ?)";
    db.execute(insert, {*key, "", sql::Blob{archive}});
    for (const auto& [name, text] : files) db.execute(insert, {*key, name, sql::Blob{text}});
  });
}

PluginRecord UploadedPlugins::get(const Reach& reach, const std::string& id) const {
  return database_.read([&](Transaction& db) {
    return found(listing.find(db, reach, "id = ?", {id}, read_plugin), "plugin", id);
  });
}

Page<PluginRecord> UploadedPlugins::list(const Reach& reach, const ListQuery& query) const {
  return listing.page(database_, reach, query, read_plugin);
}

OrderedMap<std::string> UploadedPlugins::files(Key plugin) const {
  OrderedMap<std::string> files;
  database_.read([&](Transaction& db) {
    db.for_each(
        "SELECT name, content FROM plugin_files WHERE plugin = ? AND name <> '' ORDER BY name",
        {plugin}, [&](Row& row) {
          const std::string name = row.text();
          files.set(name, row.text());
        });
  });
  if (files.empty()) throw not_found("plugin", "(deleted)");
  return files;
}

std::string UploadedPlugins::archive(Key plugin) const {
  return database_.read([&](Transaction& db) {
    return found(
        db.text("SELECT content FROM plugin_files WHERE plugin = ? AND name = ''", {plugin}),
        "plugin");
  });
}

void UploadedPlugins::save_details(const PluginRecord& plugin) {
  database_.write([&](Transaction& db) {
    db.execute(
        "UPDATE plugins SET title = ?, created_by = ?, visibility = ? WHERE key = ?",
        {plugin.title, plugin.ownership.created_by, plugin.ownership.visibility, plugin.key});
  });
}

void UploadedPlugins::remove(const PluginRecord& plugin, bool force) {
  database_.write([&](Transaction& db) {
    // They are counted, not named: they may be private, or another tenant's.
    const std::size_t users =
        db.integers("SELECT blueprint FROM blueprint_plugins WHERE plugin = ?", {plugin.key})
            .size();
    if (users > 0 && !force) {
      throw invalid(fmt::format("plugin '{}' {} is imported by {}; 'force' deletes it all the same",
                                plugin.name, plugin.version, count_of(users, "blueprint")),
                    "plugin_in_use");
    }
    db.execute("DELETE FROM plugins WHERE key = ?", {plugin.key});
  });
}

}  // namespace tutti
