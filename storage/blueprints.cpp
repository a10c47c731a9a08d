#include "storage/blueprints.hpp"

#include <fmt/format.h>

#include "core/random.hpp"
#include "storage/cipher.hpp"
#include "storage/execution_rows.hpp"
#include "storage/plans.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;

const sql::Listing listing{
    .columns =
        "key, id, tenant, created_by, visibility, created_at, main_file, description, "
        "archive_type, digest, upload_execution, labels, updated_at",
    .from = "blueprints",
    .key = "blueprints.key",
    .owned = "blueprints",
    .fields = {{"id", "id"},
               {"main_file_name", "main_file"},
               {"description", "description"},
               {"digest", "digest"},
               {"state", "CAST('uploaded' AS TEXT)"},
               {"is_hidden", "(0 * key)", sql::Field::Type::boolean},
               {"updated_at", "updated_at", sql::Field::Type::time}},
    .order = "id",
    .labelled = "blueprint"};

BlueprintRecord read_blueprint(Row& row) {
  return {.key = row.integer(),
          .id = row.text(),
          .ownership = read_ownership(row),
          .main_file = row.text(),
          .description = row.text(),
          .archive_type = row.text(),
          .digest = row.text(),
          .upload_execution = row.text(),
          .labels = read_labels(row),
          .updated_at = row.time()};
}

Key insert_blueprint(Transaction& db, const BlueprintRecord& blueprint) {
  const Ownership& owner = blueprint.ownership;
  const std::optional<Key> key = db.integer(
      "INSERT INTO blueprints (id, tenant, created_by, visibility, created_at, main_file, "
      "description, archive_type, digest, upload_execution, labels, updated_at) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING key",
      {blueprint.id, owner.tenant, owner.created_by, owner.visibility, owner.created_at,
       blueprint.main_file, blueprint.description, blueprint.archive_type, blueprint.digest,
       blueprint.upload_execution, labels_column(blueprint.labels), blueprint.updated_at});
  if (!key) throw conflict(fmt::format("blueprint '{}' already exists", blueprint.id));
  return *key;
}

void check_visibility(Transaction& db, const BlueprintRecord& blueprint) {
  require_unambiguous(db, "blueprints", "id", "blueprint", blueprint.id, blueprint.ownership);
  if (blueprint.ownership.visibility != "global") return;
  // Their files are looked up by id, from the tenant of the deployment.
  const Strings narrower = db.texts(
      "SELECT imported FROM blueprint_imports WHERE importer = ? AND imported NOT IN "
      "(SELECT id FROM blueprints WHERE visibility = 'global')",
      {blueprint.key});
  if (narrower.empty()) return;
  throw invalid(fmt::format("blueprint '{}' cannot be global unless what it imports is: {}",
                            blueprint.id, some_of(narrower)));
}

/// Names the rows that `statement` selects as an id, a tenant and a visibility, as far as all of
/// `tenant` may know them. Empty if there are none.
std::string name_dependents(Transaction& db, std::string_view statement, sql::Arguments arguments,
                            const std::string& tenant) {
  Strings named;
  std::size_t unnamed = 0;
  db.for_each(statement, arguments, [&](Row& row) {
    std::string id = row.text();
    if (row.bytes() == tenant && row.bytes() != "private") {
      named.push_back(std::move(id));
    } else {
      ++unnamed;
    }
  });
  if (unnamed == 0) return named.empty() ? "" : some_of(named);
  return fmt::format("{}{} private or of other tenants",
                     named.empty() ? "" : some_of(named) + ", and ", unnamed);
}

/// One column of blueprint_contents.
std::string content(Transaction& db, Key blueprint, std::string_view column) {
  return found(db.text(fmt::format("SELECT {} FROM blueprint_contents WHERE blueprint = ?", column),
                       {blueprint}),
               "blueprint");
}

}  // namespace

BlueprintRecord Blueprints::add(BlueprintRecord blueprint, Plan plan, std::string_view archive,
                                const std::vector<Key>& plugins) {
  const auto shared = std::make_shared<const Plan>(std::move(plan));
  std::string nodes;
  const std::string outline =
      plans_.encode(shared, [&](std::string_view node) { nodes.append(node).append("\n"); });
  nodes = cipher_.seal(nodes);
  blueprint.upload_execution = random_uuid();
  blueprint.updated_at = blueprint.ownership.created_at;
  database_.write([&](Transaction& db) {
    blueprint.key = insert_blueprint(db, blueprint);
    db.execute(
        "INSERT INTO blueprint_contents (blueprint, outline, nodes, archive) VALUES (?, ?, ?, ?)",
        {blueprint.key, sql::Blob{outline}, sql::Blob{nodes}, sql::Blob{archive}});
    for (const auto& [name_space, imported] : shared->namespaces) {
      if (imported.empty()) continue;
      db.execute("INSERT INTO blueprint_imports VALUES (?, ?) ON CONFLICT DO NOTHING",
                 {blueprint.key, imported});
    }
    for (const Key plugin : plugins) {
      db.execute(
          "INSERT INTO blueprint_plugins SELECT ?, key FROM plugins WHERE key = ? "
          "ON CONFLICT DO NOTHING",
          {blueprint.key, plugin});
    }
    index_labels(db, "blueprint", blueprint.key, blueprint.labels);
    check_visibility(db, blueprint);
    insert_finished_execution(db, cipher_,
                              {.id = blueprint.upload_execution,
                               .ownership = blueprint.ownership,
                               .blueprint_id = blueprint.id,
                               .workflow = "upload_blueprint"});
  });
  return blueprint;
}

std::optional<BlueprintRecord> Blueprints::find(const Reach& reach, const std::string& id) const {
  return database_.read(
      [&](Transaction& db) { return listing.find(db, reach, "id = ?", {id}, read_blueprint); });
}

BlueprintRecord Blueprints::get(const Reach& reach, const std::string& id) const {
  return get_within(*this, reach, "blueprint", id);
}

Page<BlueprintRecord> Blueprints::list(const Reach& reach, const ListQuery& query) const {
  return listing.page(database_, reach, query, read_blueprint);
}

Tallies Blueprints::summary(const Reach& reach, const ListQuery& query,
                            const Strings& fields) const {
  return listing.tally(database_, reach, query, fields);
}

Plan Blueprints::plan(Key blueprint) const {
  return *database_.read([&](Transaction& db) {
    return plans_.decode(content(db, blueprint, "outline"), [&](const Plans::NodeSink& take) {
      const std::string nodes = cipher_.open(content(db, blueprint, "nodes"));
      for (std::string_view rest = nodes; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        take(line);
        rest.remove_prefix(line.size() + 1);
      }
    });
  });
}

std::string Blueprints::archive(Key blueprint) const {
  return database_.read([&](Transaction& db) { return content(db, blueprint, "archive"); });
}

std::string Blueprints::icon(Key blueprint) const {
  return database_.read([&](Transaction& db) {
    return db.text("SELECT image FROM blueprint_icons WHERE blueprint = ?", {blueprint})
        .value_or("");
  });
}

void Blueprints::set_icon(Key blueprint, std::string_view image) {
  database_.write([&](Transaction& db) {
    db.execute(
        "INSERT INTO blueprint_icons SELECT key, ? FROM blueprints WHERE key = ? "
        "ON CONFLICT (blueprint) DO UPDATE SET image = excluded.image",
        {sql::Blob{image}, blueprint});
  });
}

void Blueprints::save_details(const BlueprintRecord& blueprint) {
  database_.write([&](Transaction& db) {
    found(db.integer("SELECT key FROM blueprints WHERE key = ?", {blueprint.key}), "blueprint",
          blueprint.id);
    index_labels(db, "blueprint", blueprint.key, blueprint.labels);
    db.execute(
        "UPDATE blueprints SET description = ?, labels = ?, created_by = ?, visibility = ?, "
        "updated_at = ? WHERE key = ?",
        {blueprint.description, labels_column(blueprint.labels), blueprint.ownership.created_by,
         blueprint.ownership.visibility, current_time(), blueprint.key});
    db.execute("UPDATE executions SET visibility = ? WHERE id = ?",
               {blueprint.ownership.visibility, blueprint.upload_execution});
    check_visibility(db, blueprint);
  });
}

void Blueprints::remove(const BlueprintRecord& blueprint, bool force) {
  database_.write([&](Transaction& db) {
    const Ownership& owner = blueprint.ownership;
    const std::string deployments = name_dependents(
        db,
        "SELECT id, tenant, visibility FROM deployments WHERE blueprint = ? UNION "
        "SELECT d.id, d.tenant, d.visibility FROM updates u "
        "JOIN executions e ON e.key = u.execution JOIN deployments d ON d.key = e.deployment "
        "WHERE (u.old_blueprint = ? OR u.new_blueprint = ?) AND (e.ended_at IS NULL "
        // One that stopped in its drift checks has yet to go back to the old blueprint.
        "OR e.overtaken_by IS NULL AND d.blueprint = u.new_blueprint) ORDER BY 1",
        {blueprint.key, blueprint.key, blueprint.key}, owner.tenant);
    if (!deployments.empty()) {
      throw invalid(
          fmt::format("blueprint '{}' still has deployments: {}", blueprint.id, deployments),
          "dependent_exists_error");
    }
    const std::string importers = name_dependents(
        db,
        "SELECT id, tenant, visibility FROM blueprint_imports JOIN blueprints ON key = importer "
        "WHERE imported = ? AND (tenant = ? OR ? = 'global') ORDER BY id",
        {blueprint.id, owner.tenant, owner.visibility}, owner.tenant);
    if (!importers.empty() && !force) {
      throw invalid(fmt::format("blueprint '{}' is imported by {}", blueprint.id, importers),
                    "blueprint_in_use");
    }
    db.execute("DELETE FROM executions WHERE id = ?", {blueprint.upload_execution});
    if (db.execute("DELETE FROM blueprints WHERE key = ?", {blueprint.key}) == 0) {
      throw not_found("blueprint", blueprint.id);
    }
  });
}

}  // namespace tutti
