#include "plugins/openstack/resources/servers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "plugins/aiorchestra/managed.hpp"
#include "plugins/aiorchestra/operations.hpp"
#include "plugins/common/encoding.hpp"
#include "plugins/sdk/model.hpp"

namespace tutti::aiorchestra {
namespace {

constexpr const char* injection_type = "tosca.artifacts.openstack.compute.injection_file";

std::string encoded_file(const Node& node, const std::string& path) {
  return to_base64(node.attempt.host.read(path));
}

/// Templates give ids, and a flavor's may look like another's name.
std::string id_in(const Collection& collection, const std::string& id_or_name) {
  const std::optional<Value> object = collection.get(id_or_name);
  return object ? collection.id_of(*object) : collection.resolve(id_or_name);
}

/// {destination: source}
Map injection_from(const cloud::Options& file) {
  return {{file.required("destination"), file.required("source")}};
}

/// The ports to boot with: by their `order`, and then as the requirements list them.
List nics_of(const Node& node) {
  List nics = list_of(node.get("nics"));
  std::ranges::stable_sort(nics, {}, [](const Value& nic) { return nic["order"].as_number(); });
  return nics;
}

/// The image, the user data and the files.
Map fields_from_artifacts(Node& node) {
  Map fields;
  Map injections;
  const Value linked_files = node.get("injections");
  for (const Value& file : list_of(linked_files)) injections = overlaid(injections, map_of(file));
  std::string image;
  for (const ArtifactInfo& artifact : model_of(node.attempt.context).artifacts(node.context)) {
    const cloud::Options given{artifact.properties, artifact.name};
    if (artifact.name == "image_ref") {
      image = given.text("id", given.text("image"));
    } else if (artifact.name == "userdata" && given.has("script")) {
      fields.set("user_data", encoded_file(node, given.text("script")));
    } else if (cloud::has_type(artifact.type_hierarchy, injection_type)) {
      injections = overlaid(injections, injection_from(given));
    }
  }
  if (image.empty()) {
    cloud::refuse(fmt::format("the node '{}' needs an artifact image_ref with an id", node.name()));
  }
  fields.set("imageRef", id_in({node.client(), kinds::image}, image));
  List files;
  for (const auto& [destination, source] : injections) {
    files.emplace_back(Map{{"path", destination}, {"contents", encoded_file(node, text(source))}});
  }
  if (!files.empty()) fields.set("personality", files);
  return fields;
}

Map server_fields(Node& node) {
  const cloud::Options properties = node.properties();
  const cloud::Options host{
      model_of(node.attempt.context).capability(node.context, "host").properties, "host"};
  Map fields = fields_from_artifacts(node);
  fields.set("flavorRef", id_in({node.client(), kinds::flavor}, host.required("flavor")));
  fields.set("key_name", node.get("ssh_keypair")["name"]);
  fields.set("config_drive", properties.flag("config_drive", true));
  fields.set("availability_zone", properties["availability_zone"]);
  List networks;
  for (const Value& nic : nics_of(node)) networks.emplace_back(Map{{"port", nic["port-id"]}});
  if (!networks.empty()) fields.set("networks", networks);
  return fields;
}

Map server_attributes(const Value& object) {
  Map server = map_of(object);
  server.erase("adminPass");
  return {{"status", object["status"]}, {"server", server}};
}

const NodeType server_type{kinds::server, "compute_id", "compute_name", server_fields,
                           server_attributes};

/// The first one of this type, "fixed" or "floating"; null if there is none.
Value address_of(const Value& server, const char* type) {
  for (const auto& network : map_of(server["addresses"])) {
    for (const Value& address : list_of(network.second)) {
      if (address["OS-EXT-IPS:type"] == type) return address["addr"];
    }
  }
  return {};
}

void publish_state(const Node& node, Managed& server) {
  const Value object = server.refresh();
  const List nics = nics_of(node);
  List networks;
  for (const Value& nic : nics) networks.push_back(nic["net-id"]);
  // Nova does not list addresses in the order of the ports.
  const Value first = nics.empty() ? Value{} : nics.front()["ip_address"];
  server.publish({{"networks", networks},
                  {"ports", nics},
                  {"private_address", first.truthy() ? first : address_of(object, "fixed")},
                  {"public_address", address_of(object, "floating")}});
}

void create_server(Node& node) {
  Managed server{node, server_type};
  server.obtain();
  publish_state(node, server);
}

void start_server(Node& node) {
  Managed server{node, server_type};
  if (!server.is_adopted()) {
    ServerControl{node.client(), node.need("compute_id"), node.pace()}.start();
  }
  publish_state(node, server);
}

void stop_server(Node& node) {
  Managed server{node, server_type};
  if (server.is_adopted()) return;
  ServerControl{node.client(), server.recorded_id(), node.pace()}.stop();
  if (const std::optional<Value> object = server.read()) server.remember(*object, false);
}

/// The file is read when a server boots, so that its content is not kept in an attribute.
void set_up_injection(Node& node) {
  const cloud::Options file = node.properties();
  static_cast<void>(node.attempt.host.readable(file.required("source")));
  node.set("injection", injection_from(file));
}

void inject_file(Node& node) {
  node.set_share("injections", List(1, injection_from(node.target().properties())));
}

}  // namespace

void add_server_operations(Operations& operations) {
  operations.add("compute", {{"create", create_server},
                             {"start", start_server},
                             {"stop", stop_server},
                             {"delete", destroy<server_type>},
                             {"setup_injection", set_up_injection},
                             {"inject_file", inject_file},
                             {"eject_file", [](Node& node) { node.set_share("injections", {}); }}});
}

}  // namespace tutti::aiorchestra
