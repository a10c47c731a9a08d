#include "storage/topology_rows.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/json.hpp"
#include "engine/model/plan_codec.hpp"
#include "storage/deployment_rows.hpp"
#include "storage/rows.hpp"

namespace tutti {
namespace {

using sql::Blob;
using sql::Row;

std::string links_column(const Instance& instance, const Node& node) {
  List links;
  for (const Link& link : instance.links) {
    const Relationship& relationship = node.relationships.at(link.relationship);
    links.emplace_back(
        List{link.relationship, link.target, relationship.type, relationship.target});
  }
  return to_json(std::move(links));
}

std::string groups_column(const Instance& instance) {
  List groups;
  for (const GroupInstance& group : instance.scaling_groups) {
    groups.emplace_back(List{group.name, group.id});
  }
  return to_json(std::move(groups));
}

Plan brief_of(const Plan& plan) {
  return {.outputs = plan.outputs,
          .capabilities = plan.capabilities,
          .groups = plan.groups,
          .scaling_groups = plan.scaling_groups,
          .policy_types = plan.policy_types,
          .policy_triggers = plan.policy_triggers,
          .resource_tags = plan.resource_tags,
          .input_values = plan.input_values,
          .runtime_only_evaluation = plan.runtime_only_evaluation};
}

/// Most instances have no group and no system property, and are spared the parser and the cipher.
constexpr std::string_view no_groups = "[]";
constexpr std::size_t sealed_empty_map_size = Cipher::overhead + std::string_view{"{}"}.size();

}  // namespace

Instance read_instance(Row& row, const Cipher& cipher, List* relationships) {
  Instance instance{row.text(), row.text(), row.small_integer(), row.optional_text()};
  const Value links = parse_json(row.bytes());
  for (const Value& stored : links.as_list()) {
    const List& link = stored.as_list();
    instance.links.push_back(
        {static_cast<std::size_t>(link.at(0).as_integer()), link.at(1).as_string()});
    if (relationships == nullptr) continue;
    relationships->emplace_back(
        Map{{"type", link.at(2)}, {"target_id", link.at(1)}, {"target_name", link.at(3)}});
  }
  if (const std::string_view column = row.bytes(); column != no_groups) {
    const Value groups = parse_json(column);
    for (const Value& stored : groups.as_list()) {
      const Strings group = stored.as_strings();
      instance.scaling_groups.push_back({group.at(0), group.at(1)});
    }
  }
  instance.state = row.text();
  if (const std::string_view sealed = row.bytes(); sealed.size() != sealed_empty_map_size) {
    instance.system_properties = std::move(cipher.open_value(sealed).as_map());
  }
  return instance;
}

Key blueprint_key(sql::Transaction& db, const std::string& tenant, const std::string& id) {
  return found(
      db.integer(
          "SELECT key FROM blueprints WHERE id = ? AND (tenant = ? OR visibility = 'global')",
          {id, tenant}),
      "blueprint", id);
}

std::string TopologyRows::sealed_outline() const {
  return found(db_.text("SELECT plan FROM deployment_outlines WHERE deployment = ?", {deployment_}),
               "deployment");
}

Plan TopologyRows::outline() const {
  return decode_plan(cipher_.open_value(sealed_outline()));
}

Plan TopologyRows::brief() const {
  const std::optional<std::string> sealed =
      db_.text("SELECT plan FROM deployment_briefs WHERE deployment = ?", {deployment_});
  return sealed ? decode_plan(cipher_.open_value(*sealed)) : Plan{};
}

std::vector<Instance> TopologyRows::checked_instances() const {
  static const std::string statement = fmt::format(
      "SELECT {} FROM instances i WHERE deployment = ? AND length(system_properties) > ?",
      instance_columns);
  std::vector<Instance> instances;
  db_.for_each(statement, {deployment_, sealed_empty_map_size},
               [&](Row& row) { instances.push_back(read_instance(row, cipher_)); });
  return instances;
}

Plans::Shared TopologyRows::plan(Plans& plans) const {
  return plans.decode(sealed_outline(), [&](const Plans::NodeSink& take) {
    db_.for_each("SELECT definition FROM nodes WHERE deployment = ? ORDER BY key", {deployment_},
                 [&](Row& row) { take(cipher_.open(row.bytes())); });
  });
}

Topology TopologyRows::load(Plans& plans) const {
  std::vector<Instance> instances;
  db_.for_each(
      fmt::format("SELECT {} FROM instances i WHERE deployment = ? ORDER BY key", instance_columns),
      {deployment_}, [&](Row& row) { instances.push_back(read_instance(row, cipher_)); });
  return Topology::sharing(plan(plans), std::move(instances));
}

void TopologyRows::save(const Topology& topology, Plans& plans) {
  save_plan(topology.shared_plan(), plans);
  save_instances(topology.plan(), topology.instances());
  refresh_installation_status();
}

void TopologyRows::apply(const TopologyChange& change, Plans& plans) {
  if (change.plan) {
    save_plan(std::make_shared<const Plan>(*change.plan), plans);
    db_.execute("UPDATE deployments SET description = ?, updated_at = ? WHERE key = ?",
                {change.plan->description, current_time(), deployment_});
    save_instances(*change.plan, change.saved);
  } else if (!change.saved.empty()) {
    save_instances(*plan(plans), change.saved);
  }
  if (change.blueprint_id) {
    const std::string tenant =
        db_.text("SELECT tenant FROM deployments WHERE key = ?", {deployment_}).value();
    db_.execute("UPDATE deployments SET blueprint = ? WHERE key = ?",
                {blueprint_key(db_, tenant, *change.blueprint_id), deployment_});
  }
  for (const std::string& id : change.removed) {
    db_.execute("DELETE FROM instances WHERE deployment = ? AND id = ?", {deployment_, id});
  }
}

void TopologyRows::save_plan(const Plans::Shared& plan, Plans& plans) {
  db_.execute("DELETE FROM nodes WHERE deployment = ?", {deployment_});
  auto next = plan->nodes.begin();
  const std::string outline = plans.encode(plan, [&](std::string_view json) {
    const Node& node = (next++)->second;
    db_.execute(
        "INSERT INTO nodes (deployment, name, type, host, definition) VALUES (?, ?, ?, ?, ?)",
        {deployment_, node.name, node.type, node.host, Blob{cipher_.seal(json)}});
  });
  db_.execute(
      "INSERT INTO deployment_outlines VALUES (?, ?) "
      "ON CONFLICT (deployment) DO UPDATE SET plan = excluded.plan",
      {deployment_, Blob{outline}});
  db_.execute(
      "INSERT INTO deployment_briefs VALUES (?, ?) "
      "ON CONFLICT (deployment) DO UPDATE SET plan = excluded.plan",
      {deployment_, Blob{cipher_.seal_value(encode(brief_of(*plan)))}});
}

void TopologyRows::save_instances(const Plan& plan, const std::vector<Instance>& instances) {
  const std::string no_properties = cipher_.seal_value(Map{});
  for (const Instance& instance : instances) {
    const Map& system = instance.system_properties;
    db_.execute(
        "INSERT INTO instances (deployment, id, node, number, host, state, version, links, "
        "scaling_groups, system_properties, runtime_properties) "
        "VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?, ?, ?) ON CONFLICT (id, deployment) DO UPDATE SET "
        "number = excluded.number, host = excluded.host, state = excluded.state, "
        "version = instances.version + 1, links = excluded.links, "
        "scaling_groups = excluded.scaling_groups, system_properties = excluded.system_properties",
        {deployment_, instance.id, instance.node, instance.index, instance.host, instance.state,
         links_column(instance, plan.nodes.at(instance.node)), groups_column(instance),
         Blob{system.empty() ? no_properties : cipher_.seal_value(system)}, Blob{no_properties}});
  }
}

void TopologyRows::set_state(const std::string& instance, const std::string& state) {
  db_.execute(
      "UPDATE instances SET state = ?, version = version + 1 WHERE deployment = ? AND id = ?",
      {state, deployment_, instance});
}

std::optional<Map> TopologyRows::runtime_properties(const std::string& instance) const {
  const std::optional<std::string> sealed =
      db_.text("SELECT runtime_properties FROM instances WHERE deployment = ? AND id = ?",
               {deployment_, instance});
  if (!sealed) return std::nullopt;
  return std::move(cipher_.open_value(*sealed).as_map());
}

void TopologyRows::set_runtime_properties(const std::string& instance, Map properties) {
  db_.execute(
      "UPDATE instances SET runtime_properties = ?, version = version + 1 "
      "WHERE deployment = ? AND id = ?",
      {Blob{cipher_.seal_value(std::move(properties))}, deployment_, instance});
}

void TopologyRows::refresh_installation_status() {
  db_.execute(
      "UPDATE deployments SET installation_status = CASE WHEN EXISTS (SELECT 1 FROM instances "
      "WHERE deployment = deployments.key AND state <> 'started') THEN 'inactive' ELSE 'active' "
      "END "
      "WHERE key = ?",
      {deployment_});
  refresh_status(db_, deployment_);
}

}  // namespace tutti
