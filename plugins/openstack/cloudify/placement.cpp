#include "core/text.hpp"
#include "plugins/openstack/cloudify/operations.hpp"

// Server groups, flavors and host aggregates: what decides where a server runs.

namespace tutti::openstack {
namespace {

Map server_group_fields(Node& node) {
  return node.body({{"policies", List(1, node.property("policy"))}});
}

Map flavor_fields(Node& node) {
  Map fields = without_nulls(node.body());
  if (fields.get("flavorid") == "auto") fields.erase("flavorid");
  rename(fields, {{"flavorid", "id"},
                  {"ephemeral", "OS-FLV-EXT-DATA:ephemeral"},
                  {"is_public", "os-flavor-access:is_public"}});
  if (fields.contains("id")) fields.set("id", text(fields.at("id")));
  return fields;
}

void create_flavor(Node& node) {
  create(node);
  if (node.is_adopted()) return;
  if (const Map specs = as_metadata(node.property("extra_specs"), "property 'extra_specs'");
      !specs.empty()) {
    node.collection.send("POST", node.id(), "/os-extra_specs", Map{{"extra_specs", specs}})
        .require();
    node.set("extra_specs", node.property("extra_specs"));
  }
  for (const Value& tenant : node.list_property("tenants")) {
    node.collection.act(node.id(), "addTenantAccess", Map{{"tenant", tenant}}).require(409);
    node.set("tenants", node.property("tenants"));
  }
}

Map aggregate_fields(Node& node) {
  Map fields = node.body();
  fields.erase("hosts");
  fields.erase("metadata");
  return fields;
}

/// `args` come before the property.
const Value& aggregate_part(const Node& node, const char* name) {
  return node.args().contains(name) ? node.args().at(name) : node.property(name);
}

void change_hosts(const Node& node, const Value& hosts, bool member) {
  const std::string id = node.subject();
  Value aggregate = node.collection.at(id);
  for (const Value& host : hosts.is_string() ? List(1, hosts) : list_of(hosts, "'hosts'")) {
    if (contains(aggregate["hosts"].as_strings(), text(host)) == member) continue;
    const Reply reply =
        node.collection.act(id, member ? "add_host" : "remove_host", Map{{"host", host}});
    aggregate = node.collection.at(id);
    if (contains(aggregate["hosts"].as_strings(), text(host)) != member) reply.require();
  }
  node.set("hosts", aggregate["hosts"]);
  if (!aggregate["hosts"].truthy()) node.erase("hosts");
}

void set_metadata(const Node& node) {
  const Map metadata = as_metadata(aggregate_part(node, "metadata"), "'metadata'");
  if (metadata.empty()) return;
  node.collection.act(node.subject(), "set_metadata", Map{{"metadata", metadata}}).require();
}

void create_aggregate(Node& node) {
  create(node);
  if (node.is_adopted()) return;
  change_hosts(node, aggregate_part(node, "hosts"), true);
  set_metadata(node);
}

void update_aggregate(Node& node) {
  set_metadata(node);
  if (const Map& changes = map_of(node.args().get("aggregate"), "'aggregate'"); !changes.empty()) {
    node.refresh(node.collection.update(node.subject(), changes));
  }
}

void add_hosts(Node& node) {
  change_hosts(node, node.attempt.input("hosts"), true);
}

void remove_hosts(Node& node) {
  change_hosts(node, node.attempt.input("hosts"), false);
}

const NodeType server_group_type{kinds::server_group, "server_group", server_group_fields};
const NodeType flavor_type{.kind = kinds::flavor,
                           .name = "flavor",
                           .fields = flavor_fields,
                           .erased = "extra_specs tenants"};
const NodeType aggregate_type{
    .kind = kinds::aggregate, .name = "aggregate", .fields = aggregate_fields, .erased = "hosts"};

}  // namespace

void add_placement_operations(Operations& operations) {
  operations.add("nova_plugin.server_group", server_group_type,
                 {{"create", create},
                  {"delete", destroy},
                  {"creation_validation", validate},
                  {"list_servergroups", list}});
  operations.add("nova_plugin.flavor", flavor_type,
                 {{"create", create_flavor}, {"delete", destroy}, {"list_flavors", list}});
  operations.add("nova_plugin.host_aggregate", aggregate_type,
                 {{"create", create_aggregate},
                  {"delete", destroy},
                  {"update", update_aggregate},
                  {"add_hosts", add_hosts},
                  {"remove_hosts", remove_hosts},
                  {"list_host_aggregates", list}});
}

}  // namespace tutti::openstack
