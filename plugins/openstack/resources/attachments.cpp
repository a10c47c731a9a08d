#include "plugins/openstack/resources/attachments.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti::openstack {
namespace {

using namespace std::chrono_literals;

constexpr int multiattach_microversion = 60;

/// Against lost updates where a list is read, changed and written back.
std::shared_ptr<void> lock(Client& client, const std::string& id) {
  return client.attempt().context.lock("openstack " + id);
}

void set_membership(List& items, const Value& item, bool member) {
  std::erase(items, item);
  if (member) items.push_back(item);
}

void change_routes(Client& client, const std::string& router, const List& routes, bool present) {
  const Collection routers{client, kinds::router};
  const Reply reply =
      routers.send("PUT", router, present ? "/add_extraroutes" : "/remove_extraroutes",
                   Map{{"router", Map{{"routes", routes}}}});
  if (reply.status != 404) return client.require_when_free(reply);
  // The router is gone, or the cloud lacks the extension `extraroute-atomic`.
  const auto held = lock(client, router);
  const std::optional<Value> object =
      present ? std::optional{routers.at(router)} : routers.get(router);
  if (!object) return;
  List all = list_of((*object)["routes"]);
  for (const Value& route : routes) set_membership(all, route, present);
  routers.update(router, {{"routes", all}});
}

}  // namespace

bool router_has_subnet(Client& client, const std::string& router, const std::string& subnet) {
  const List ports = Collection{client, kinds::port}.matching({{"device_id", router}});
  return std::ranges::any_of(
      ports, [&](const Value& port) { return any_has(port["fixed_ips"], "subnet_id", subnet); });
}

void add_router_interface(Client& client, const std::string& router, const std::string& subnet) {
  const Reply reply = Collection{client, kinds::router}.send("PUT", router, "/add_router_interface",
                                                             Map{{"subnet_id", subnet}});
  if (!reply.ok() && !router_has_subnet(client, router, subnet)) client.require_when_free(reply);
}

void remove_router_interface(Client& client, const std::string& router, const std::string& subnet) {
  const Reply reply = Collection{client, kinds::router}.send(
      "PUT", router, "/remove_router_interface", Map{{"subnet_id", subnet}});
  client.require_when_free(reply, 404);
}

void add_routes(Client& client, const std::string& router, const List& routes) {
  change_routes(client, router, routes, true);
}

void remove_routes(Client& client, const std::string& router, const List& routes) {
  if (!routes.empty()) change_routes(client, router, routes, false);
}

void associate(Client& client, const std::string& floating_ip, const Strings& ports,
               const std::string& fixed_address) {
  const Collection floating_ips{client, kinds::floating_ip};
  for (const std::string& port : ports) {
    Map fields{{"port_id", port}};
    if (!fixed_address.empty()) fields.set("fixed_ip_address", fixed_address);
    const Reply reply = floating_ips.send("PUT", floating_ip, "", Map{{"floatingip", fields}});
    if (reply.error_type() != "ExternalGatewayForFloatingIPNotFound") return reply.require();
    // Another branch of the workflow may be about to join the subnet to its router.
    if (port == ports.back()) client.try_later(reply);
  }
}

void disassociate(Client& client, const std::string& floating_ip, const Strings& ports) {
  const Collection floating_ips{client, kinds::floating_ip};
  const std::optional<Value> object = floating_ips.get(floating_ip);
  if (object && contains(ports, text((*object)["port_id"]))) {
    floating_ips.update(floating_ip, {{"port_id", nullptr}});
  }
}

void attach_port(Client& client, const std::string& server, const std::string& port) {
  const Collection ports{client, kinds::port};
  const std::string holder = text(ports.at(port)["device_id"]);
  if (holder == server) return;
  if (!holder.empty()) {
    cloud::refuse(fmt::format("{} is in use by device {}", ports.label(port), holder));
  }
  client.require_when_free(Collection{client, kinds::server}.send(
      "POST", server, "/os-interface", Map{{"interfaceAttachment", Map{{"port_id", port}}}}));
}

void detach_port(Client& client, const std::string& server, const std::string& port) {
  const Collection servers{client, kinds::server};
  const Collection ports{client, kinds::port};
  const std::optional<Value> object = ports.get(port);
  if (!object || (*object)["device_id"] != server) return;
  const Value status = client.attempt().once("detach " + port, [&] {
    const Reply reply = servers.send("DELETE", server, "/os-interface/" + url_encode(port));
    // Nova detaches nothing from a server in these states; deleting it frees the port.
    if (reply.status == 409 &&
        !is_one_of(servers.get(server).value_or(Value{})["status"], "ACTIVE SHUTOFF PAUSED")) {
      return reply.status;
    }
    client.require_when_free(reply, 404);
    return reply.status;
  });
  if (status == 404 || status == 409) return;
  client.attempt().wait_for(ports.label(port) + " to be detached", {30s, 5min});
}

Value attachment_to(const Value& volume, const std::string& server) {
  for (const Value& attachment : list_of(volume["attachments"])) {
    if (attachment["server_id"] == server) return attachment;
  }
  return {};
}

std::string attach_volume(Client& client, const std::string& server, const std::string& volume,
                          const std::string& device, const cloud::Pace& pace) {
  const Collection servers{client, kinds::server};
  const Collection volumes{client, kinds::volume};
  const Value object = volumes.at(volume);
  const Value attachment = attachment_to(object, server);
  if (attachment.truthy() && object["status"] == "in-use") return text(attachment["device"]);

  const auto is_asked_for = [&] {
    return servers.send("GET", server, "/os-volume_attachments/" + url_encode(volume)).ok();
  };
  if (volumes.is_ready(object) && object["status"] != "detaching" && !is_asked_for()) {
    Map fields{{"volumeId", volume}};
    if (!device.empty()) fields.set("device", device);
    Request request = servers.request("POST", server, "/os-volume_attachments",
                                      Map{{"volumeAttachment", fields}});
    if (object["multiattach"].truthy()) request.microversion = multiattach_microversion;
    const Reply reply = client.send(request);
    if (!reply.ok() && !is_asked_for()) client.require_when_free(reply);
  }
  client.attempt().wait_for(volumes.label(volume) + " to be attached", pace);
}

void detach_volume(Client& client, const std::string& server, const std::string& volume,
                   const cloud::Pace& pace) {
  const Collection servers{client, kinds::server};
  const Collection volumes{client, kinds::volume};
  const Value object = volumes.get(volume).value_or(Value{});
  if (!is_one_of(object["status"], "reserved attaching detaching")) {
    if (attachment_to(object, server).is_null()) return;
    const Reply reply =
        servers.send("DELETE", server, "/os-volume_attachments/" + url_encode(volume));
    // Cinder's refusal of a second detach reaches us as a 400.
    if (reply.status == 400 && volumes.at(volume)["status"] == "in-use") reply.require();
    if (reply.status != 400) client.require_when_free(reply, 404);
  }
  client.attempt().wait_for(volumes.label(volume) + " to be detached", pace);
}

bool server_has_group(Client& client, const std::string& server, const std::string& group) {
  const Reply reply = Collection{client, kinds::server}.send("GET", server, "/os-security-groups");
  reply.require(404);
  return any_has(reply.body["security_groups"], "id", group);
}

void secure_server(Client& client, const std::string& server, const std::string& group,
                   bool member) {
  const auto held = lock(client, server);
  if (server_has_group(client, server, group) == member) return;
  const Reply reply = Collection{client, kinds::server}.act(
      server, member ? "addSecurityGroup" : "removeSecurityGroup", Map{{"name", group}});
  if (server_has_group(client, server, group) == member) return;
  client.require_when_free(reply);
  client.attempt().wait_for(fmt::format("the security groups of server '{}' to change", server),
                            {30s, 5min});
}

void secure_port(Client& client, const std::string& port, const std::string& group, bool member) {
  const Collection ports{client, kinds::port};
  const auto held = lock(client, port);
  const std::optional<Value> object = member ? std::optional{ports.at(port)} : ports.get(port);
  if (!object) return;
  List groups = list_of((*object)["security_groups"]);
  if (contains(Value{groups}.as_strings(), group) == member) return;
  set_membership(groups, group, member);
  ports.update(port, {{"security_groups", groups}});
}

}  // namespace tutti::openstack
