#include "plugins/openstack/cloudify/operations.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "plugins/openstack/client/config.hpp"

namespace tutti::openstack {
namespace {

constexpr const char* config_name = "openstack_config";

/// The data type fills in some defaults, so an empty property is not an empty map.
bool configures(const Instance& instance) {
  const Map& config = instance.map_property(config_name);
  return std::ranges::any_of(config, [](const Map::Entry& entry) {
    return entry.second.truthy() && entry.first != "logging";
  });
}

Map config_of(cloud::Attempt& attempt) {
  OperationContext& context = attempt.context;
  Instance owner{context.source() != nullptr ? *context.source() : context.instance()};
  if (context.target() != nullptr && !configures(owner)) owner = Instance{*context.target()};
  Map given = owner.map_property(config_name);
  for (const Value& layer : {owner.get(config_name), attempt.input(config_name)}) {
    // Among these three, an empty value takes back what an earlier one said.
    const Map& top = map_of(layer, config_name);
    given = overlaid(layered(std::move(given), top), top);
  }
  return complete_config(attempt, given);
}

void check_quota(Node& node) {
  const Service service = node.type.kind.service;
  if (service != Service::neutron && service != Service::cinder) return;
  const std::string project = node.client.project_id(service);
  Value limit;
  Value used;
  if (service == Service::cinder) {
    const Value quota = node.client.call(
        {service, "GET", "/os-quota-sets/" + project, {}, {{"usage", true}}})["quota_set"];
    limit = quota["volumes"]["limit"];
    used = quota["volumes"]["in_use"];
  } else {
    limit = node.client.call({service, "GET", "/quotas/" + project})["quota"][node.type.name];
    used = node.collection.list({.query = {{"tenant_id", project}, {"fields", "id"}}}).size();
  }
  if (limit.is_integer() && limit.as_integer() >= 0 && used.as_integer() >= limit.as_integer()) {
    cloud::refuse(fmt::format("the project's quota has no room for another {}: {} of {} are in use",
                              node.type.kind.noun, text(used), text(limit)));
  }
}

/// Outside Neutron, `args` are the arguments of a Python client's `list`.
Collection::Listing listing_from(Map args, const Kind& kind) {
  Collection::Listing listing;
  if (kind.service != Service::neutron) {
    listing.detailed = take(args, "detailed") != false;
    if (const Value most = take(args, "limit"); most.is_integer() && most.as_integer() > 0) {
      listing.most = most.as_integer();
    }
    for (const char* nested : {"search_opts", "filters"}) {
      const Value filters = take(args, nested);
      args = overlaid(args, map_of(filters, nested));
    }
    rename(args, {{"page_size", "limit"},
                  {"sort_keys", "sort_key"},
                  {"sort_dirs", "sort_dir"},
                  {"domain", "domain_id"},
                  {"parent", "parent_id"}});
  }
  if (&kind == &kinds::flavor) {
    rename(args, {{"min_disk", "minDisk"}, {"min_ram", "minRam"}});
    if (Value* is_public = args.find("is_public"); is_public != nullptr && is_public->is_null()) {
      *is_public = "none";
    }
  }
  args.erase("retrieve_all");
  listing.query = std::move(args);
  return listing;
}

}  // namespace

OrderedMap<Executor> cloudify_executors(const cloud::Settings& settings) {
  Operations operations{settings};
  for (const auto add : {add_server_operations, add_snapshot_operations, add_keypair_operations,
                         add_placement_operations, add_network_operations, add_router_operations,
                         add_security_group_operations, add_volume_operations, add_image_operations,
                         add_identity_operations, add_link_operations, add_checks}) {
    add(operations);
  }
  return std::move(operations.executors);
}

void Operations::add(std::string_view module, const NodeType& type, Entries<Node> entries) {
  types.push_back(&type);
  for (const auto& entry : entries) {
    add(fmt::format("{}.{}", module, entry.first), [&type, run = entry.second](Client& client) {
      Node node{client, type};
      run(node);
      return Value{};
    });
  }
}

void Operations::add(std::string_view module, Entries<Link> entries) {
  for (const auto& entry : entries) {
    add(fmt::format("{}.{}", module, entry.first), [run = entry.second](Client& client) {
      Link link{client};
      run(link);
      return Value{};
    });
  }
}

void Operations::add(std::string name, std::function<Value(Client&)> operation) {
  auto with_client = [operation = std::move(operation)](cloud::Attempt& attempt) {
    Client client{attempt, config_of(attempt)};
    return operation(client);
  };
  executors.set(std::move(name), cloud::executor(settings_, std::move(with_client)));
}

void create(Node& node) {
  const Value object = cloud::create(node.attempt, node);
  if (node.is_adopted() || node.type.kind.marking != Marking::description) return;
  // One that left no room for the mark was cut short.
  std::string description = text(node.body().get("description"));
  if (description.empty()) description = text(node.property("description"));
  if (!text(object["description"]).starts_with(description)) {
    node.collection.update(node.id(), {{"description", description}});
  }
}

void destroy(Node& node) {
  cloud::destroy(node.attempt, node);
}

void validate(Node& node) {
  const bool exists = node.adoption() == Node::Adoption::never ? !node.id().empty()
                                                               : node.find_existing().has_value();
  if (!exists) check_quota(node);
}

void list(Node& node) {
  Collection::Listing listing = listing_from(node.args(), node.type.kind);
  listing.microversion = node.client.configured_microversion(node.type.kind.service);
  node.set(fmt::format("{}_list", node.type.name), node.collection.list(std::move(listing)));
}

}  // namespace tutti::openstack
