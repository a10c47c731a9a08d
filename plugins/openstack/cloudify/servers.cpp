#include "plugins/openstack/resources/servers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "plugins/openstack/cloudify/keypairs.hpp"
#include "plugins/openstack/cloudify/operations.hpp"
#include "plugins/openstack/cloudify/server_request.hpp"

namespace tutti::openstack {
namespace {

/// Nova's own choice, or else `ip` if it is of this family, or else the only one there is.
Value main_address(const Value& access, const Strings& family, const std::string& ip) {
  if (access.truthy()) return access;
  if (contains(family, ip)) return ip;
  return family.size() == 1 ? Value{family.front()} : Value{};
}

Map addresses_of(const Value& server) {
  Map networks;
  Strings four;
  Strings six;
  for (const auto& [network, entries] : map_of(server["addresses"])) {
    Strings addresses;
    for (const Value& entry : list_of(entries)) {
      const std::string& address = addresses.emplace_back(text(entry["addr"]));
      Strings& family = contains(address, ":") ? six : four;
      if (!contains(family, address)) family.push_back(address);
    }
    if (!addresses.empty()) networks.set(network, addresses);
  }
  if (networks.empty()) return {};
  const Value* management = networks.find(text(server["metadata"][management_network_key]));
  const std::string ip =
      text((management != nullptr ? *management : networks.entry(0).second).as_list().front());
  return {{"networks", networks},
          {"ip", ip},
          {"ipv4_addresses", four},
          {"ipv6_addresses", six},
          {"ipv4_address", main_address(server["accessIPv4"], four, ip)},
          {"ipv6_address", main_address(server["accessIPv6"], six, ip)}};
}

/// What the blueprint makes is attached later; what it adopts too must be attached already.
void verify_server(Node& node, const Value& server) {
  const std::string label = "the existing " + node.collection.label(text(server["name"]));
  const Value attached = node[kinds::port].matching({{"device_id", server["id"]}});
  List to_come;
  for (const Instance& port : node.related("port")) {
    if (!port.is_adopted()) {
      to_come.push_back(node[kinds::port].at(port.id()));
    } else if (!any_has(attached, "id", port.id())) {
      cloud::refuse(fmt::format("{} does not have the port '{}'", label, port.id()));
    }
  }
  for (const Instance& network : node.related("network")) {
    if (network.is_adopted() && !any_has(attached, "network_id", network.id()) &&
        !any_has(to_come, "network_id", network.id())) {
      cloud::refuse(fmt::format("{} is not on the network '{}'", label, network.id()));
    }
  }
  const std::optional<Instance> keypair = node.only_related("keypair");
  if (keypair && server["key_name"] != keypair->id()) {
    cloud::refuse(fmt::format("{} was not made with the key pair '{}'", label, keypair->id()));
  }
}

void create_server(Node& node) {
  try {
    cloud::obtain(node.attempt, node);
  } catch (const Error& error) {
    // Nova's words also for a volume that is not ready yet.
    if (contains(error.what(), "Block Device Mapping is Invalid")) throw unavailable(error.what());
    throw;
  }
}

void start_server(Node& node) {
  const ServerControl control{node.client, node.subject(), node.start_pace()};
  const Value server = node.is_adopted() ? control.at_rest() : control.start();
  if (server["status"] != "ACTIVE") {
    cloud::refuse(fmt::format("the existing {} is {}, and must be ACTIVE", node.name(),
                              text(server["status"])));
  }
  const Map addresses = addresses_of(server);
  if (addresses.empty() && node.get("server")["nics"] != "none") {
    cloud::refuse(node.name() + " is running, but has no address");
  }
  if (flag(node.property("use_password")) && !node.is_adopted()) {
    const RsaKey key = private_key_of_server(node);
    const Value sealed = node.client.call(
        node.collection.request("GET", text(server["id"]), "/os-server-password"))["password"];
    if (!sealed.truthy()) control.wait_for("to publish its password");
    node.set("password", decrypt_password(node, key, text(sealed)));
  }
  for (const auto& [name, value] : addresses) node.set(name, value);
  // The reply to the create said too little.
  if (!node.get(baseline_property)["flavor"].truthy()) node.refresh(server);
}

void stop_server(Node& node) {
  if (!node.is_adopted()) ServerControl{node.client, node.id()}.stop();
}

/// With `min_count` or `max_count`, one request made several servers, which share its mark.
void delete_siblings(Node& node) {
  const Value asked = node.get("server");
  const auto is_many = [](const Value& count) { return count.truthy() && text(count) != "1"; };
  if (node.is_adopted() || !(is_many(asked["min_count"]) || is_many(asked["max_count"]))) return;
  const Value mark = node.read().value_or(Value{})["metadata"][mark_key];
  if (!mark.truthy()) return;
  bool any = false;
  for (const Value& server : node.collection.list({})) {
    if (server["metadata"][mark_key] != mark || server["id"] == node.id()) continue;
    node.collection.remove(server);
    any = true;
  }
  if (any) node.attempt.wait_for("the other servers of its request to be deleted", node.pace());
}

void delete_server(Node& node) {
  delete_siblings(node);
  destroy(node);
}

void reboot(Node& node) {
  const Value& given = node.attempt.input("reboot_type");
  const std::string type = given.is_null() ? "SOFT" : to_upper(text(given));
  if (!is_one_of(type, "SOFT HARD")) {
    cloud::refuse(fmt::format("reboot_type must be soft or hard, not '{}'", text(given)));
  }
  const Value server =
      ServerControl{node.client, node.subject()}.act_once("reboot", {{"type", type}});
  if (server["status"] != "ACTIVE") {
    cloud::refuse(fmt::format("{} is {} after its reboot", node.name(), text(server["status"])));
  }
}

void suspend(Node& node) {
  ServerControl{node.client, node.subject()}.leave("ACTIVE", "suspend");
}

void resume(Node& node) {
  ServerControl{node.client, node.subject()}.leave("SUSPENDED", "resume");
}

void validate_server(Node& node) {
  validate(node);
  if (node.adoption() != Node::Adoption::always) static_cast<void>(server_flavor(node));
}

}  // namespace

const NodeType server_type{
    .kind = kinds::server,
    .name = "server",
    .fields = server_request,
    .verify = verify_server,
    .facts = addresses_of,
    .erased = "networks ip password ipv4_address ipv6_address ipv4_addresses ipv6_addresses",
    .watched = "name flavor metadata"};

void add_server_operations(Operations& operations) {
  operations.add("nova_plugin.server", server_type,
                 {{"create", create_server},
                  {"start", start_server},
                  {"stop", stop_server},
                  {"delete", delete_server},
                  {"reboot", reboot},
                  {"freeze_suspend", suspend},
                  {"freeze_resume", resume},
                  {"creation_validation", validate_server},
                  {"list_servers", list}});
}

}  // namespace tutti::openstack
