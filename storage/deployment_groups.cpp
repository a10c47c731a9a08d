#include "storage/deployment_groups.hpp"

#include <fmt/format.h>

#include "storage/deployment_rows.hpp"
#include "storage/fleet_rows.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;
using LabelList = std::vector<Label>;

const sql::Listing listing{
    .columns =
        "g.key, g.id, g.tenant, g.created_by, g.visibility, g.created_at, g.description, "
        "g.blueprint, g.default_inputs, g.labels, b.id, g.creation_counter",
    .from = "deployment_groups g LEFT JOIN blueprints b ON b.key = g.blueprint",
    .owned = "g",
    .fields = {{"id", "g.id"},
               {"description", "g.description"},
               {"default_blueprint_id", "(SELECT id FROM blueprints WHERE key = g.blueprint)"},
               {"creation_counter", "g.creation_counter", sql::Field::Type::integer}},
    .order = "g.id"};

DeploymentGroupRecord read_group(Row& row, const Cipher& cipher) {
  return {.key = row.integer(),
          .id = row.text(),
          .ownership = read_ownership(row),
          .description = row.text(),
          .blueprint = row.optional_integer(),
          .default_inputs = cipher.open_value(row.bytes()).as_map(),
          .labels = read_labels(row),
          .blueprint_id = row.text(),
          .creation_counter = row.integer()};
}

LabelList labels_of_group(Transaction& db, Key group) {
  std::optional<LabelList> labels;
  db.for_each("SELECT labels FROM deployment_groups WHERE key = ?", {group},
              [&](Row& row) { labels = read_labels(row); });
  return found(std::move(labels), "deployment group");
}

void require_idle(Transaction& db, const DeploymentGroupRecord& group) {
  const std::optional<std::string> busy = db.text(
      "SELECT id FROM execution_groups g WHERE deployment_group = ? AND EXISTS "
      "(SELECT 1 FROM executions WHERE execution_group = g.key AND ended_at IS NULL)",
      {group.key});
  if (!busy) return;
  throw invalid(fmt::format("cannot delete deployment group '{}': execution group {} is "
                            "unfinished; wait for it, or cancel it",
                            group.id, *busy),
                "dependent_exists_error");
}

std::optional<Key> insert_group(Transaction& db, const Cipher& cipher, const std::string& id,
                                const Ownership& owner) {
  return db.integer(
      "INSERT INTO deployment_groups (id, tenant, created_by, visibility, created_at, description, "
      "labels, default_inputs) VALUES (?, ?, ?, ?, ?, '', '[]', ?) "
      "ON CONFLICT DO NOTHING RETURNING key",
      {id, owner.tenant, owner.created_by, owner.visibility, owner.created_at,
       sql::Blob{cipher.seal_value(Map{})}});
}

}  // namespace

ListQuery members_of(Key group) {
  return {.filters = {{"_group", {std::to_string(group)}}}};
}

Key ensure_group(Transaction& db, const Cipher& cipher, const std::string& id,
                 const Ownership& ownership) {
  if (const std::optional<Key> made = insert_group(db, cipher, id, ownership)) {
    require_unambiguous(db, "deployment_groups", "id", "deployment group", id, ownership);
    return *made;
  }
  // Somebody's private group is not for others to join.
  return found(db.integer("SELECT key FROM deployment_groups WHERE id = ? AND tenant = ? "
                          "AND (visibility <> 'private' OR created_by = ?)",
                          {id, ownership.tenant, ownership.created_by}),
               "deployment group", id);
}

void join_group(Transaction& db, Key group, const std::vector<Key>& deployments) {
  const LabelList labels = labels_of_group(db, group);
  for (const Key deployment : deployments) {
    const std::int64_t joined = db.execute(
        "INSERT INTO group_members SELECT ?, key FROM deployments WHERE key = ? "
        "ON CONFLICT DO NOTHING",
        {group, deployment});
    if (joined > 0) relabel(db, deployment, labels, {});
  }
}

Key DeploymentGroups::save(const DeploymentGroupRecord& group, const MemberChange& members) {
  return database_.write([&](Transaction& db) {
    const std::optional<Key> key =
        group.key != 0 ? group.key : insert_group(db, cipher_, group.id, group.ownership);
    if (!key) throw conflict(fmt::format("deployment group '{}' already exists", group.id));
    require_unambiguous(db, "deployment_groups", "id", "deployment group", group.id,
                        group.ownership);

    const LabelList before = labels_of_group(db, *key);
    db.execute(
        "UPDATE deployment_groups SET visibility = ?, description = ?, default_inputs = ?, "
        "labels = ?, blueprint = (SELECT key FROM blueprints WHERE key = ?) WHERE key = ?",
        {group.ownership.visibility, group.description,
         sql::Blob{cipher_.seal_value(group.default_inputs)}, labels_column(group.labels),
         group.blueprint, key});
    for (const Key member : members.removed) {
      db.execute("DELETE FROM group_members WHERE deployment_group = ? AND deployment = ?",
                 {key, member});
    }
    const LabelList added = without(group.labels, before);
    const LabelList removed = without(before, group.labels);
    for (const Key member :
         db.integers("SELECT deployment FROM group_members WHERE deployment_group = ?", {key})) {
      relabel(db, member, added, removed);
    }
    join_group(db, *key, members.added);
    return *key;
  });
}

std::optional<DeploymentGroupRecord> DeploymentGroups::find(const Reach& reach,
                                                            const std::string& id) const {
  return database_.read([&](Transaction& db) {
    return listing.find(db, reach, "g.id = ?", {id},
                        [&](Row& row) { return read_group(row, cipher_); });
  });
}

DeploymentGroupRecord DeploymentGroups::get(const Reach& reach, const std::string& id) const {
  return get_within(*this, reach, "deployment group", id);
}

Page<DeploymentGroupRecord> DeploymentGroups::list(const Reach& reach,
                                                   const ListQuery& query) const {
  return listing.page(database_, reach, query, [&](Row& row) { return read_group(row, cipher_); });
}

void DeploymentGroups::count_creations(Key group, std::int64_t creations) {
  database_.write([&](Transaction& db) {
    db.execute("UPDATE deployment_groups SET creation_counter = creation_counter + ? WHERE key = ?",
               {creations, group});
  });
}

void DeploymentGroups::require_idle(const DeploymentGroupRecord& group) const {
  database_.read([&](Transaction& db) { tutti::require_idle(db, group); });
}

void DeploymentGroups::remove(const DeploymentGroupRecord& group) {
  database_.write([&](Transaction& db) {
    tutti::require_idle(db, group);
    db.execute("DELETE FROM deployment_groups WHERE key = ?", {group.key});
  });
}

}  // namespace tutti
