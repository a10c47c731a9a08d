#include "storage/deployments.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/random.hpp"
#include "storage/deployment_rows.hpp"
#include "storage/execution_rows.hpp"
#include "storage/fleet_rows.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"
#include "storage/topology_rows.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;
using Type = sql::Field::Type;

constexpr std::string_view in_group =
    "d.key IN (SELECT deployment FROM group_members m "
    "JOIN deployment_groups g ON g.key = m.deployment_group WHERE {})";

const sql::Listing listing{
    .columns =
        "d.key, d.id, d.tenant, d.created_by, d.visibility, d.created_at, b.id, d.display_name, "
        "d.description, d.labels, d.site, d.updated_at, d.create_execution, e.id, e.workflow, "
        "e.status, e.total_operations, e.finished_operations, d.installation_status, d.status, "
        "s.id",
    .from =
        "deployments d LEFT JOIN blueprints b ON b.key = d.blueprint "
        "LEFT JOIN executions e ON e.key = d.latest_execution LEFT JOIN sites s ON s.key = d.site",
    .searched = "deployments d",
    .key = "d.key",
    .owned = "d",
    .fields = {{"id", "d.id"},
               {"blueprint_id", "b.id", Type::text,
                "(SELECT id FROM blueprints WHERE key = d.blueprint)",
                "d.blueprint IN (SELECT key FROM blueprints b WHERE {})"},
               {"display_name", "d.display_name"},
               {"description", "d.description"},
               {"updated_at", "d.updated_at", Type::time},
               {"site_name", "s.id", Type::text, "(SELECT id FROM sites WHERE key = d.site)",
                "d.site IN (SELECT key FROM sites s WHERE {})"},
               {"installation_status", "d.installation_status"},
               // Descending, what has failed comes before what is merely not installed.
               {"deployment_status", "d.status", Type::text, "d.status, d.latest_status"},
               {"environment_type",
                "coalesce((SELECT value FROM deployment_labels "
                "WHERE item = d.key AND name = 'csys-env-type' ORDER BY value LIMIT 1), '')"},
               {"create_execution", "d.create_execution"},
               {"latest_execution", "(SELECT id FROM executions WHERE key = d.latest_execution)"},
               {"latest_execution_workflow_id",
                "(SELECT workflow FROM executions WHERE key = d.latest_execution)"},
               {"latest_execution_status", "d.latest_status"},
               {"has_sub_deployments", "(d.key IN (SELECT parent FROM deployment_children))",
                Type::boolean},
               {"schedules", "r.id", Type::text, "",
                "d.key IN (SELECT deployment FROM schedules r WHERE {})"},
               {"deployment_group_id", "g.id", Type::text, "", in_group},
               {"deployment_groups", "g.id", Type::text, "", in_group},
               {"_group_id", "g.id", Type::text, "", in_group},
               {"_group", "g.key", Type::integer, "", in_group},
               {"_name", "d.display_name"},
               {"_blueprint", "d.blueprint", Type::integer},
               {"_dependencies_of", "c.id", Type::text, "",
                "(d.id, d.tenant) IN (SELECT u.provider, c.tenant FROM deployments c "
                "JOIN deployment_uses u ON u.consumer = c.key WHERE {})"}},
    .order = "d.id",
    .labelled = "deployment"};

DeploymentRecord read_deployment(Row& row) {
  return {.key = row.integer(),
          .id = row.text(),
          .ownership = read_ownership(row),
          .blueprint_id = row.text(),
          .display_name = row.text(),
          .description = row.text(),
          .labels = read_labels(row),
          .site = row.optional_integer(),
          .updated_at = row.time(),
          .create_execution = row.text(),
          .latest = {row.text(), row.text(), execution_status_from(row.bytes()), row.integer(),
                     row.integer()},
          .installation_status = row.text(),
          .status = row.text(),
          .site_name = row.text()};
}

DeploymentRecord get_deployment(Transaction& db, Key key) {
  return found(listing.find(db, "d.key = ?", {key}, read_deployment), "deployment");
}

Key insert_deployment(Transaction& db, const DeploymentRecord& deployment,
                      const std::string& create_execution) {
  const Ownership& owner = deployment.ownership;
  require_unambiguous(db, "deployments", "id", "deployment", deployment.id, owner);
  const std::optional<Key> key = db.integer(
      "INSERT INTO deployments (id, tenant, created_by, visibility, created_at, updated_at, "
      "blueprint, display_name, description, site, create_execution, labels, installation_status) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT key FROM sites WHERE key = ?), ?, '[]', "
      "'inactive') ON CONFLICT DO NOTHING RETURNING key",
      {deployment.id, owner.tenant, owner.created_by, owner.visibility, owner.created_at,
       owner.created_at, blueprint_key(db, owner.tenant, deployment.blueprint_id),
       deployment.display_name, deployment.description, deployment.site, create_execution});
  if (!key) throw conflict(fmt::format("deployment '{}' already exists", deployment.id));
  return *key;
}

void enrol(Transaction& db, const Cipher& cipher, Key deployment, Ownership owner,
           const Enrolment& enrolment) {
  if (enrolment.group) join_group(db, *enrolment.group, {deployment});
  owner.visibility = "tenant";
  for (const std::string& id : enrolment.default_groups) {
    join_group(db, ensure_group(db, cipher, id, owner), {deployment});
  }
  if (enrolment.schedules == nullptr) return;
  for (const ScheduleRecord& schedule : *enrolment.schedules) {
    insert_schedule(db, cipher, deployment, schedule);
  }
}

std::vector<Consumer> consumers_of(Transaction& db, Key provider) {
  std::vector<Consumer> consumers;
  db.for_each(
      "SELECT c.id, c.display_name, u.reason FROM deployments p "
      "JOIN deployment_uses u ON u.provider = p.id "
      "JOIN deployments c ON c.key = u.consumer AND c.tenant = p.tenant AND c.key <> p.key "
      "WHERE p.key = ? ORDER BY c.id",
      {provider}, [&](Row& row) {
        consumers.push_back({row.text(), row.text(), row.text()});
      });
  return consumers;
}

/// Why deleting the deployment would leave something behind or break another; empty if it would
/// not.
std::string what_depends_on(Transaction& db, Key deployment) {
  const Strings installed = db.texts(
      "SELECT id FROM instances WHERE deployment = ? AND state NOT IN ('uninitialized', 'deleted')",
      {deployment});
  if (!installed.empty()) {
    return fmt::format("it still has the instances {}; uninstall it first", some_of(installed));
  }
  OrderedMap<bool> consumers;
  for (const Consumer& consumer : consumers_of(db, deployment)) consumers.set(consumer.id, true);
  if (!consumers.empty()) return "it is used by " + some_of(consumers.keys());
  const std::optional<Key> stranger = db.integer(
      "SELECT u.consumer FROM deployments p JOIN deployment_uses u ON u.provider = p.id "
      "WHERE p.key = ? AND p.visibility = 'global' AND u.consumer <> p.key LIMIT 1",
      {deployment});
  return stranger ? "another tenant's deployment uses it" : "";
}

}  // namespace

DeploymentRecord Deployments::add(const DeploymentRecord& deployment, const Topology& topology,
                                  const std::vector<Use>& uses, const Enrolment& enrolment) {
  return database_.write([&](Transaction& db) {
    const std::string create_execution = random_uuid();
    const Key key = insert_deployment(db, deployment, create_execution);
    TopologyRows{db, cipher_, key}.save(topology, plans_);
    for (const Use& use : uses) insert_use(db, key, use);
    const Key execution = insert_finished_execution(db, cipher_,
                                                    {.id = create_execution,
                                                     .ownership = deployment.ownership,
                                                     .deployment = key,
                                                     .blueprint_id = deployment.blueprint_id,
                                                     .workflow = "create_deployment_environment"});
    make_latest(db, execution);
    write_labels(db, key, deployment.labels);
    enrol(db, cipher_, key, deployment.ownership, enrolment);
    return get_deployment(db, key);
  });
}

std::optional<DeploymentRecord> Deployments::find(const Reach& reach, const std::string& id) const {
  return database_.read(
      [&](Transaction& db) { return listing.find(db, reach, "d.id = ?", {id}, read_deployment); });
}

DeploymentRecord Deployments::get(const Reach& reach, const std::string& id) const {
  return get_within(*this, reach, "deployment", id);
}

DeploymentRecord Deployments::get(Key deployment) const {
  return database_.read([&](Transaction& db) { return get_deployment(db, deployment); });
}

Page<DeploymentRecord> Deployments::list(const Reach& reach, const ListQuery& query) const {
  return listing.page(database_, reach, query, read_deployment);
}

OrderedMap<Key> Deployments::keys(const Reach& reach, const ListQuery& query) const {
  sql::Listing names = listing;
  names.columns = "d.id, d.key";
  names.from = std::exchange(names.searched, {});
  OrderedMap<Key> keys;
  database_.read([&](Transaction& db) {
    names.read_page(db, reach, query, [&](Row& row) {
      std::string id = row.text();
      keys.set(std::move(id), row.integer());
    });
  });
  return keys;
}

Tallies Deployments::summary(const Reach& reach, const ListQuery& query,
                             const Strings& fields) const {
  return listing.tally(database_, reach, query, fields);
}

Plan Deployments::outline(Key deployment) const {
  return database_.read([&](Transaction& db) {
    return TopologyRows{db, cipher_, deployment}.outline();
  });
}

Topology Deployments::topology(Key deployment) const {
  return database_.read([&](Transaction& db) {
    return TopologyRows{db, cipher_, deployment}.load(plans_);
  });
}

void Deployments::set_labels(Key deployment, const std::vector<Label>& labels) {
  database_.write([&](Transaction& db) { write_labels(db, deployment, labels); });
}

void Deployments::set_uses(Key consumer, const std::string& reason, const Strings& providers) {
  database_.write([&](Transaction& db) {
    get_deployment(db, consumer);
    db.execute("DELETE FROM deployment_uses WHERE consumer = ? AND reason = ?", {consumer, reason});
    for (const std::string& provider : providers) insert_use(db, consumer, {provider, reason});
  });
}

void Deployments::save_details(const DeploymentRecord& deployment) {
  database_.write([&](Transaction& db) {
    write_labels(db, deployment.key, deployment.labels);
    db.execute(
        "UPDATE deployments SET display_name = ?, site = (SELECT key FROM sites WHERE key = ?), "
        "created_by = ?, visibility = ?, updated_at = ? WHERE key = ?",
        {deployment.display_name, deployment.site, deployment.ownership.created_by,
         deployment.ownership.visibility, current_time(), deployment.key});
    db.execute("UPDATE executions SET visibility = ? WHERE deployment = ?",
               {deployment.ownership.visibility, deployment.key});
    require_unambiguous(db, "deployments", "id", "deployment", deployment.id, deployment.ownership);
  });
}

std::vector<Consumer> Deployments::consumers(Key provider) const {
  return database_.read([&](Transaction& db) { return consumers_of(db, provider); });
}

void Deployments::remove(const DeploymentRecord& deployment, bool force) {
  database_.write([&](Transaction& db) {
    std::string obstacle = execution_in_the_way(db, deployment.key);
    if (obstacle.empty() && !force) obstacle = what_depends_on(db, deployment.key);
    if (!obstacle.empty()) {
      throw invalid(fmt::format("cannot delete deployment '{}': {}", deployment.id, obstacle),
                    "dependent_exists_error");
    }
    const std::vector<Key> parents = parents_of(db, deployment.key);
    if (db.execute("DELETE FROM deployments WHERE key = ?", {deployment.key}) == 0) {
      throw not_found("deployment", deployment.id);
    }
    for (const Key parent : parents) refresh_status(db, parent);
  });
}

}  // namespace tutti
