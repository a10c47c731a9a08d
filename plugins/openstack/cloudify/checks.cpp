#include <algorithm>

#include <fmt/format.h>

#include "plugins/openstack/cloudify/operations.hpp"
#include "plugins/openstack/resources/servers.hpp"

// Operations that Cloudify's plugin lacks. Each serves every type.

namespace tutti::openstack {
namespace {

Value check_status(Node& node) {
  const Value object = cloud::check(node);
  const bool is_server = &node.type.kind == &kinds::server;
  if (is_server && !is_one_of(object["status"], "ACTIVE MIGRATING")) {
    cloud::refuse(
        fmt::format("{} is {}", node.collection.label(node.id()), text(object["status"])));
  }
  return object["status"];
}

/// It fails, and so leads to a reinstall, only for what is gone or broken. Unlike a check it is
/// retried, so a cloud that is briefly down costs nobody a server.
Value heal(Node& node) {
  if (&node.type.kind != &kinds::server) return cloud::await_ready(node.attempt, node)["status"];
  const ServerControl server{node.client, node.id()};
  if (!node.is_adopted()) {
    server.leave("SUSPENDED", "resume");
    server.leave("PAUSED", "unpause");
    server.leave("SHELVED SHELVED_OFFLOADED", "unshelve");
    server.leave("SHUTOFF", "os-start");
  }
  return server.at_rest()["status"];
}

List only_in(const Value& items, const Value& others) {
  List rest = items.as_list();
  for (const Value& other : others.as_list()) std::erase(rest, other);
  return rest;
}

/// Null if there is none. The order of a list does not count.
Value difference(const Value& expected, const Value& actual) {
  if (expected == actual) return {};
  if (!expected.is_list() || !actual.is_list()) {
    return Map{{"expected", expected}, {"actual", actual}};
  }
  const List added = only_in(actual, expected);
  const List removed = only_in(expected, actual);
  return added.empty() && removed.empty() ? Value{} : Map{{"added", added}, {"removed", removed}};
}

Value check_drift(Node& node) {
  const std::optional<Value> object = node.read();
  if (!object) return Map{{"exists", difference(true, false)}};
  const Value baseline = node.get(baseline_property);
  const Map now = baseline_of(node.type, *object);
  Map drift;
  for (const auto& [field, expected] : map_of(baseline)) {
    drift.set(field, difference(expected, now.get(field)));
  }
  return without_nulls(drift);
}

}  // namespace

void add_checks(Operations& operations) {
  const auto add = [&](const char* name, Value (*check)(Node&)) {
    operations.add(name, [check, types = operations.types](Client& client) {
      const Instance instance{client.attempt().context.instance()};
      const auto type = std::ranges::find_if(types, [&](const NodeType* candidate) {
        return instance.get("external_type") == candidate->name;
      });
      // It is not installed, or operations of the blueprint's own have made it.
      if (type == types.end()) return Value{};
      Node node{client, **type};
      if (node.get(unreachable_property).truthy() &&
          !node.attempt.input("openstack_config").truthy()) {
        node.log(LogLevel::warning,
                 "Not checked: give this operation the openstack_config that create has");
        return Value{};
      }
      return check(node);
    });
  };
  add("openstack_checks.status", check_status);
  add("openstack_checks.heal", heal);
  add("openstack_checks.drift", check_drift);
}

}  // namespace tutti::openstack
