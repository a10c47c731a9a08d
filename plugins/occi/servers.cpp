#include <algorithm>

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "plugins/common/encoding.hpp"
#include "plugins/occi/attachment.hpp"
#include "plugins/occi/operations.hpp"
#include "plugins/occi/titled.hpp"

namespace tutti::occi {
namespace {

constexpr const char* network_link = "occi_network_link_url";
constexpr std::size_t longest_label = 63;

Category user_data_mixin(std::string scheme) {
  return {"user_data", {{"scheme", std::move(scheme)}, {"class", "mixin"}}};
}

std::string dns_label(const std::string& title) {
  std::string label;
  for (const char each : ascii_lower(title)) {
    if (contains(lower_alphanumerics, {&each, 1})) {
      label += each;
    } else if (!label.empty() && label.back() != '-') {
      label += '-';
    }
  }
  label.resize(std::min(label.size(), longest_label));
  if (label.ends_with('-')) label.pop_back();
  return label.empty() ? "server" : label;
}

/// For cloud-init, which reads JSON as the YAML that it is. Empty if there is nothing to say.
std::string cloud_config(const Options& given) {
  Map config;
  const Strings keys = given.texts("public_key");
  if (const std::string name = given.text("username"); !name.empty()) {
    Map user{{"name", name}, {"sudo", "ALL=(ALL) NOPASSWD:ALL"}, {"lock_passwd", true}};
    if (!keys.empty()) user.set("ssh_authorized_keys", keys);
    config.set("users", List{user});
    if (name == "root") config.set("disable_root", false);
  } else if (!keys.empty()) {
    config.set("ssh_authorized_keys", keys);
  }
  if (given.has("data")) {
    if (!given["data"].is_map()) given.refuse("data", "must be a map");
    for (const auto& [key, value] : given["data"].as_map()) config.set(key, value);
  }
  return config.empty() ? "" : "#cloud-config\n" + to_json(config, JsonStyle::indented) + "\n";
}

void add_user_data(Step& step, const std::string& text, Titled::Request& request) {
  const Category openstack = user_data_mixin("http://schemas.openstack.org/compute/instance#");
  const Category standard = user_data_mixin(fmt::format("{}/compute#", infrastructure));
  const bool is_standard = !step.knows(openstack) && step.knows(standard);
  request.mixins.push_back(is_standard ? standard : openstack);
  request.attributes.set(is_standard ? "occi.compute.userdata" : "org.openstack.compute.user_data",
                         to_base64(text));
}

std::vector<Category> pool_of(Step& step, const Options& resources) {
  if (!resources.has("network_pool")) return {};
  return {step.mixin(resources, "network_pool", "floatingippool")};
}

Titled::Request describe_server(Step& step, const Options& properties, const std::string& title) {
  const Options resources = properties.block("resource_config");
  Titled::Request request{{step.mixin(resources, "os_tpl", "os_tpl"),
                           step.mixin(resources, "resource_tpl", "resource_tpl")},
                          {{"occi.compute.hostname", dns_label(title)}}};
  if (resources.has("availability_zone")) {
    request.mixins.push_back(step.mixin(resources, "availability_zone", "availability_zone"));
  }
  if (const std::string text = cloud_config(properties.block("cloud_config")); !text.empty()) {
    add_user_data(step, text, request);
  }
  // A wrong pool should show before there is a server.
  if (resources.has("network")) (void)pool_of(step, resources);
  if (resources["cpu"].truthy() || resources["memory"].truthy()) {
    step.context.log(LogLevel::warning, "cpu and memory are ignored; resource_tpl sets the size");
  }
  return request;
}

void link_network(Step& step, const std::string& server, const Options& resources) {
  const std::string network = resources.text("network");
  const std::string target = contains(network, "/")
                                 ? step.client().url_of(network)
                                 : step.collection("network") + url_encode(network);
  Attachment link{step, step.context.instance(), "networkinterface", network_link,
                  Attachment::Ends{server, target, pool_of(step, resources)}};
  (void)cloud::obtain(step.attempt, link);
}

/// The floating ones come first.
Strings addresses_of(const Rendering& server) {
  Strings addresses;
  for (const bool floating : {true, false}) {
    for (const Link& link : server.links) {
      const std::string& address = link.fields.get("occi.networkinterface.address");
      if (!address.empty() && floating == (last_part(link.fields.get("rel")) == "ipreservation")) {
        addresses.push_back(address);
      }
    }
  }
  return addresses;
}

void warn_of_other_volumes(Step& step, Titled& server, const Strings& ours) {
  for (const std::string& url : volumes_of(step, server.look().value_or(Rendering{}))) {
    if (contains(ours, url)) continue;
    step.context.log(LogLevel::warning,
                     fmt::format("the attached volume {} is not deleted with the server", url));
  }
}

}  // namespace

bool is_server(InstanceContext& instance) {
  return cloud::has_type(instance.node().type_hierarchy, ".Compute");
}

void create_server(Step& step) {
  const Options properties{step.context.instance().properties()};
  Titled server{step, step.context.instance(), "compute"};
  server.create([&](const std::string& title) { return describe_server(step, properties, title); });
  if (const Options resources = properties.block("resource_config"); resources.has("network")) {
    link_network(step, server.url(), resources);
  }
}

void start_server(Step& step) {
  InstanceContext& instance = step.context.instance();
  const Strings addresses =
      addresses_of(Titled{step, instance, "compute"}.bring_up("active", "start"));
  if (addresses.empty()) return;
  instance.change_runtime_property({"networks"}, addresses);
  instance.change_runtime_property({"ip"}, addresses.front());
}

void stop_server(Step& step) {
  Titled server{step, step.context.instance(), "compute"};
  const std::optional<Rendering> entity = server.look();
  const std::string state = entity ? server.state_in(*entity) : "";
  if (!entity || contains({"inactive", "suspended", "error"}, state)) return;
  if (state == "active") {
    step.attempt.do_once("stop", [&] {
      Exchange answer = step.client().act(server.url(), "compute", "stop");
      if (answer.status == 400 || answer.status == 409) {
        step.attempt.wait_for("a chance to stop: " + answer.summary, step.pace());
      }
      (void)std::move(answer).accepted();
    });
  }
  if (step.inputs.flag("wait_finish", true)) {
    step.attempt.wait_for(server.name() + " to stop", step.pace());
  }
}

void delete_server(Step& step) {
  InstanceContext& instance = step.context.instance();
  Titled server{step, instance, "compute"};
  const Strings volumes = state_of(instance).block(cleanup_property).all().keys();
  const bool waits = step.inputs.flag("wait_finish", true);
  step.attempt.do_once("warn", [&] { warn_of_other_volumes(step, server, volumes); });
  server.destroy(waits || !volumes.empty());
  for (const std::string& url : volumes) {
    if (step.client().find(url, "storage")) request_deletion(step, url);
  }
  for (const std::string& url : waits ? volumes : Strings{}) {
    if (step.client().find(url, "storage"))
      step.attempt.wait_for(url + " to be deleted", step.pace());
  }
  // The links go with the server.
  for (const std::string& key : instance.runtime_properties().keys()) {
    if (key.starts_with("occi_") || key.starts_with("_occi_") ||
        contains({"ip", "networks", "user", "port", "password", "key"}, key)) {
      instance.change_runtime_property({key}, std::nullopt);
    }
  }
}

}  // namespace tutti::occi
