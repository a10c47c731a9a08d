#include "plugins/openstack/cloudify/server_request.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/common/encoding.hpp"
#include "plugins/openstack/cloudify/downloads.hpp"

namespace tutti::openstack {
namespace {

constexpr std::size_t max_user_data = 65535;

/// Of the image or the flavor; empty if the node names none.
std::string chosen_id(const Node& node, const Map& server, const Kind& kind) {
  const std::string key{kind.noun};
  const Collection collection = node[kind];
  if (const Value& name = server.get(key + "_name"); name.truthy()) {
    return collection.resolve(text(name));
  }
  if (const std::string id = text(server.get(key)); !id.empty()) {
    return collection.get(id) ? id : collection.resolve(id);
  }
  const std::string given = text(node.property(key));
  return given.empty() ? "" : collection.resolve(given);
}

void choose_networks(const Node& node, Map& server) {
  if (server.get("nics").is_string()) return;  // "auto" or "none"
  List nics = list_of(server.get("nics"), "'nics'");
  List ports;
  for (const Instance& port : node.related("port")) {
    if (any_has(nics, "port-id", port.id())) continue;
    ports.emplace_back(
        Map{{"net-id", node[kinds::port].at(port.id())["network_id"]}, {"port-id", port.id()}});
  }
  const auto is_listed = [&](const std::string& network) {
    return any_has(nics, "net-id", network) || any_has(ports, "net-id", network);
  };
  for (const Instance& network : node.related("network")) {
    if (!is_listed(network.id())) nics.emplace_back(Map{{"net-id", network.id()}});
  }
  if (const std::string name = text(node.property("management_network_name")); !name.empty()) {
    const Value network = node[kinds::network].at(node[kinds::network].resolve(name));
    if (!is_listed(text(network["id"]))) nics.insert(nics.begin(), Map{{"net-id", network["id"]}});
    server.set("meta", overlaid(map_of(server.get("meta"), "'meta'"),
                                {{"cloudify_management_network_id", network["id"]},
                                 {management_network_key, network["name"]}}));
  }
  nics.insert(nics.end(), ports.begin(), ports.end());
  server.set("nics", nics);
}

void choose_company(const Node& node, Map& server) {
  if (const std::optional<Instance> keypair = node.only_related("keypair")) {
    if (server.get("key_name").truthy() && server.get("key_name") != keypair->id()) {
      cloud::refuse(fmt::format("it has a key_name, and is also related to the key pair '{}'",
                                keypair->node_name()));
    }
    server.set("key_name", keypair->id());
  }
  if (const std::optional<Instance> group = node.only_related("server_group")) {
    server.set("scheduler_hints",
               overlaid(map_of(server.get("scheduler_hints"), "'scheduler_hints'"),
                        {{"group", group->id()}}));
  }
  if (!server.get("security_groups").truthy()) {
    // By id, since names may repeat.
    Strings groups;
    for (const Instance& group : node.related("security_group")) groups.push_back(group.id());
    server.set("security_groups", groups);
  }
}

Value boot_volume(const Node& node) {
  Value found;
  for (const Instance& related : node.related("volume")) {
    const Value volume = node[kinds::volume].at(related.id());
    const Value& said = related.property("boot");
    if (!flag(said.is_null() ? volume["bootable"] : said)) continue;
    if (found.truthy())
      cloud::refuse("it is related to two bootable volumes: set 'boot' to false on one");
    if (volume["status"] == "detaching") {
      node.attempt.wait_for(node[kinds::volume].label(related.id()) + " to be free", node.waiting);
    }
    found = volume;
  }
  return found;
}

void choose_disks(const Node& node, Map& server) {
  const Value volume = boot_volume(node);
  if (volume.is_null()) return;
  if (!server.get("availability_zone").truthy()) {
    server.set("availability_zone", volume["availability_zone"]);
  }
  if (server.get("block_device_mapping").truthy()) {
    server.set("block_device_mapping",
               overlaid(map_of(server.at("block_device_mapping"), "'block_device_mapping'"),
                        {{"vda", text(volume["id"]) + ":::0"}}));
    return;
  }
  List devices = list_of(server.get("block_device_mapping_v2"), "'block_device_mapping_v2'");
  // The blueprint may have mapped the boot disk itself, and be related only for the order.
  if (any_has(devices, "boot_index", "0") || any_has(devices, "uuid", text(volume["id"]))) return;
  devices.insert(devices.begin(), Map{{"uuid", volume["id"]},
                                      {"source_type", "volume"},
                                      {"destination_type", "volume"},
                                      {"boot_index", 0},
                                      {"delete_on_termination", false}});
  server.set("block_device_mapping_v2", devices);
}

bool boots_from_volume(const Map& server) {
  const Value& old_form = server.get("block_device_mapping");
  if (old_form.truthy()) return old_form["vda"].truthy() || old_form["/dev/vda"].truthy();
  return std::ranges::any_of(
      list_of(server.get("block_device_mapping_v2"), "'block_device_mapping_v2'"),
      [](const Value& device) {
        return text(device["boot_index"]) == "0" && device["destination_type"] != "local";
      });
}

void choose_image(const Node& node, Map& server) {
  const std::vector<Instance> related = node.related("image");
  const std::string image = boots_from_volume(server) ? ""
                            : related.empty()         ? chosen_id(node, server, kinds::image)
                                                      : related.front().id();
  const bool has_disks =
      server.get("block_device_mapping").truthy() || server.get("block_device_mapping_v2").truthy();
  if (image.empty() && !has_disks) {
    cloud::refuse("it has no image: set the property 'image', or relate it to a bootable volume");
  }
  server.erase("image_name");
  server.set("image", image);
}

Value networks_of(const Value& nics) {
  if (nics.is_string()) return nics;
  List networks;
  for (const Value& nic : list_of(nics)) {
    Map network = map_of(nic, "an entry of 'nics'");
    network.erase_if([](const Map::Entry& entry) { return !entry.second.truthy(); });
    rename(network, {{"net-id", "uuid"},
                     {"port-id", "port"},
                     {"v6-fixed-ip", "fixed_ip"},
                     {"v4-fixed-ip", "fixed_ip"}});
    if (network.contains("port")) network.erase("uuid");
    networks.emplace_back(std::move(network));
  }
  return networks;
}

/// From DEVICE: "ID:TYPE:SIZE:DELETE_ON_TERMINATION".
List old_devices_of(const Value& mapping) {
  List devices;
  for (const auto& [name, entry] : map_of(mapping, "'block_device_mapping'")) {
    Strings parts = split(text(entry), ":");
    parts.resize(4);
    Map device{{"device_name", name},
               {parts[1].starts_with("snap") ? "snapshot_id" : "volume_id", parts[0]}};
    if (!parts[2].empty()) device.set("volume_size", parts[2]);
    if (!parts[3].empty()) device.set("delete_on_termination", parts[3]);
    devices.emplace_back(std::move(device));
  }
  return devices;
}

void translate_disks(Map& server) {
  if (server.get("block_device_mapping").truthy()) {
    server.set("block_device_mapping", old_devices_of(server.at("block_device_mapping")));
    server.erase("block_device_mapping_v2");
  }
  Value* devices = server.find("block_device_mapping_v2");
  if (devices == nullptr || !devices->truthy() || any_has(*devices, "boot_index", "0")) return;
  if (!server.get("image").truthy()) return;
  devices->as_list().insert(devices->as_list().begin(), Map{{"uuid", server.at("image")},
                                                            {"source_type", "image"},
                                                            {"destination_type", "local"},
                                                            {"boot_index", 0},
                                                            {"delete_on_termination", true}});
}

std::string user_data_of(const Node& node, const Value& given) {
  if (given.is_map() && (given["type"] != "http" || !given["url"].truthy())) {
    cloud::refuse("'userdata' must be text, or {type: http, url: URL}");
  }
  std::string encoded = to_base64(
      given.is_map() ? download(node.attempt, text(given["url"]), max_user_data) : text(given));
  if (encoded.size() > max_user_data) {
    cloud::refuse(fmt::format("'userdata' takes {} bytes in Base64, and Nova allows {}",
                              encoded.size(), max_user_data));
  }
  return encoded;
}

Map translated(const Node& node, Map server) {
  translate_disks(server);
  server.set("networks",
             server.get("nics").truthy() ? networks_of(server.at("nics")) : server.get("networks"));
  server.erase("nics");
  if (const Value data = take(server, "userdata"); data.truthy()) {
    server.set("user_data", user_data_of(node, data));
  }
  List groups;
  for (const Value& group : list_of(server.get("security_groups"), "'security_groups'")) {
    groups.push_back(group.is_map() ? group : Map{{"name", group}});
  }
  server.set("security_groups", groups);
  List files;
  for (const auto& [path, content] : map_of(server.get("files"), "'files'")) {
    files.emplace_back(Map{{"path", path}, {"contents", to_base64(text(content))}});
  }
  server.erase("files");
  if (!files.empty()) server.set("personality", files);
  rename(server, {{"image", "imageRef"},
                  {"flavor", "flavorRef"},
                  {"meta", "metadata"},
                  {"admin_pass", "adminPass"},
                  {"disk_config", "OS-DCF:diskConfig"},
                  {"access_ip_v4", "accessIPv4"},
                  {"access_ip_v6", "accessIPv6"}});
  server.erase_if(
      [](const Map::Entry& entry) { return !entry.second.truthy() && !entry.second.is_bool(); });
  return server;
}

}  // namespace

Map server_request(Node& node) {
  Map server = node.body();
  for (const char* secret : {"admin_pass", "adminPass"}) {
    if (server.get(secret).truthy()) node.attempt.context.hide(text(server.at(secret)));
  }
  server.erase("flavor_name");
  server.set("flavor", server_flavor(node));
  choose_networks(node, server);
  choose_company(node, server);
  choose_disks(node, server);
  choose_image(node, server);

  Map shown = server;
  shown.erase_if([](const Map::Entry& entry) {
    return is_one_of(entry.first, "userdata user_data admin_pass adminPass");
  });
  node.set("server", shown);
  return translated(node, std::move(server));
}

std::string server_flavor(const Node& node) {
  std::string id = chosen_id(node, node.body(), kinds::flavor);
  if (id.empty()) cloud::refuse("it has no flavor: set the property 'flavor'");
  return id;
}

}  // namespace tutti::openstack
