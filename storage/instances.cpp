#include "storage/instances.hpp"

#include <utility>

#include <fmt/format.h>

#include "engine/model/plan_codec.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"
#include "storage/topology_rows.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;
using Type = sql::Field::Type;

constexpr std::string_view deployment_columns =
    "d.key, d.id, d.display_name, b.id, d.tenant, d.created_by, d.visibility, d.created_at";

const std::string node_record_columns = fmt::format(
    "{}, n.definition, (SELECT count(*) FROM instances WHERE deployment = d.key AND node = n.name)",
    deployment_columns);

const sql::Listing nodes{
    .columns = node_record_columns,
    .from =
        "nodes n JOIN deployments d ON d.key = n.deployment "
        "JOIN blueprints b ON b.key = d.blueprint",
    .searched = "nodes n JOIN deployments d ON d.key = n.deployment",
    .key = "n.key",
    .owned = "d",
    .fields = {{"id", "n.name"},
               {"node_id", "n.name"},
               {"deployment_id", "d.id"},
               {"deployment_display_name", "d.display_name"},
               {"blueprint_id", "(SELECT id FROM blueprints WHERE key = d.blueprint)"},
               {"type", "n.type"},
               {"host_id", "n.host"}},
    .order = "n.name, n.deployment"};

const std::string instance_record_columns =
    fmt::format("{}, {}, i.runtime_properties, i.version", deployment_columns, instance_columns);

const sql::Listing instances{.columns = instance_record_columns,
                             .from =
                                 "instances i JOIN deployments d ON d.key = i.deployment "
                                 "JOIN blueprints b ON b.key = d.blueprint",
                             .searched = "instances i JOIN deployments d ON d.key = i.deployment",
                             .key = "i.key",
                             .owned = "d",
                             .fields = {{"id", "i.id"},
                                        {"node_id", "i.node"},
                                        {"deployment_id", "d.id"},
                                        {"host_id", "i.host"},
                                        {"state", "i.state"},
                                        {"index", "i.number", Type::integer},
                                        {"version", "i.version", Type::integer}},
                             .order = "i.id, i.deployment"};

DeploymentRef read_deployment_ref(Row& row) {
  return {row.integer(), row.text(), row.text(), row.text(), read_ownership(row)};
}

InstanceRecord read_instance_record(Row& row, const Cipher& cipher) {
  InstanceRecord record{read_deployment_ref(row)};
  record.instance = read_instance(row, cipher, &record.relationships);
  record.runtime_properties = std::move(cipher.open_value(row.bytes()).as_map());
  record.version = row.integer();
  return record;
}

}  // namespace

Page<NodeRecord> Instances::list_nodes(const Reach& reach, const ListQuery& query) const {
  return nodes.page(database_, reach, query, [&](Row& row) {
    return NodeRecord{read_deployment_ref(row), decode_node(cipher_.open_value(row.bytes())),
                      row.integer()};
  });
}

Page<InstanceRecord> Instances::list(const Reach& reach, const ListQuery& query) const {
  return instances.page(database_, reach, query,
                        [&](Row& row) { return read_instance_record(row, cipher_); });
}

Tallies Instances::node_summary(const Reach& reach, const ListQuery& query,
                                const Strings& fields) const {
  return nodes.tally(database_, reach, query, fields);
}

Tallies Instances::summary(const Reach& reach, const ListQuery& query,
                           const Strings& fields) const {
  return instances.tally(database_, reach, query, fields);
}

Map Instances::runtime_properties(Key deployment, const std::string& instance) const {
  return found(database_.read([&](Transaction& db) {
    return TopologyRows{db, cipher_, deployment}.runtime_properties(instance);
  }),
               "node instance", instance);
}

OrderedMap<std::int64_t> Instances::count_by_state(Key deployment) const {
  OrderedMap<std::int64_t> counts;
  database_.read([&](Transaction& db) {
    db.for_each("SELECT state, count(*) FROM instances WHERE deployment = ? GROUP BY state",
                {deployment}, [&](Row& row) {
                  const std::string state = row.text();
                  counts.set(state, row.integer());
                });
  });
  return counts;
}

InstanceRecord Instances::edit(Key deployment, const std::string& instance,
                               const InstanceEdit& edit) {
  return database_.write([&](Transaction& db) {
    InstanceRecord record =
        found(instances.find(db, "i.deployment = ? AND i.id = ?", {deployment, instance},
                             [&](Row& row) { return read_instance_record(row, cipher_); }),
              "node instance", instance);
    if (edit.version && *edit.version < record.version) {
      throw conflict(fmt::format("node instance '{}' has changed: its version is {}, not {}",
                                 instance, record.version, *edit.version));
    }
    ++record.version;
    if (edit.state) record.instance.state = *edit.state;
    if (edit.runtime_properties) record.runtime_properties = *edit.runtime_properties;
    if (edit.system_properties) record.instance.system_properties = *edit.system_properties;
    db.execute(
        "UPDATE instances SET version = ?, state = ?, runtime_properties = ?, "
        "system_properties = ? WHERE deployment = ? AND id = ?",
        {record.version, record.instance.state,
         sql::Blob{cipher_.seal_value(record.runtime_properties)},
         sql::Blob{cipher_.seal_value(record.instance.system_properties)}, deployment, instance});
    TopologyRows{db, cipher_, deployment}.refresh_installation_status();
    return record;
  });
}

}  // namespace tutti
