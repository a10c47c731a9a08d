#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/occi/attachment.hpp"
#include "plugins/occi/operations.hpp"
#include "plugins/occi/titled.hpp"

namespace tutti::occi {
namespace {

constexpr double largest_size = 1e9;

Titled::Request describe_volume(Step& step) {
  const Options properties{step.context.instance().properties()};
  const double size = std::ceil(properties.number("size").value_or(0));
  if (size < 1 || size > largest_size) properties.refuse("size", "must be a number of gigabytes");
  Titled::Request request{{}, {{"occi.storage.size", static_cast<std::int64_t>(size)}}};
  if (properties.has("availability_zone")) {
    request.mixins.push_back(step.mixin(properties, "availability_zone", "availability_zone"));
  }
  return request;
}

/// A relationship between a volume and a server, which may point either way.
struct Joint {
  explicit Joint(Step& step)
      : is_reversed{is_server(step.attempt.source())},
        volume_instance{is_reversed ? step.attempt.target() : step.attempt.source()},
        server_instance{is_reversed ? step.attempt.source() : step.attempt.target()},
        volume{step, volume_instance, "storage"},
        server{step, server_instance, "compute"},
        link{step, volume_instance, "storagelink", "occi_link_to_" + server_instance.id(),
             Attachment::Ends{server.url(), volume.url()}} {}

  bool is_reversed;
  InstanceContext& volume_instance;
  InstanceContext& server_instance;
  Titled volume;
  Titled server;
  Attachment link;
};

/// ooi gives no state, and rOCCI says `inactive` for as long as the server is stopped.
bool is_attached(Joint& joint, const Fields& link) {
  const std::string& state = link.get("occi.storagelink.state");
  if (state == "error") cloud::refuse(joint.link.name() + " is in the state error");
  if (state == "active") return true;
  if (link.get("occi.storagelink.deviceid").empty()) return false;
  return state != "inactive" || joint.server.state_in(joint.server.get()) == "suspended";
}

/// A server that the volume is related to and still attached to; null if there is none.
InstanceContext* holder_of(Step& step, const std::string& volume) {
  for (const InstanceContext::Related& related : step.context.instance().relationships()) {
    if (!state_of(*related.target).has("occi_resource_url") || !is_server(*related.target))
      continue;
    const std::optional<Rendering> server = Titled{step, *related.target, "compute"}.look();
    if (server && contains(volumes_of(step, *server), volume)) return related.target;
  }
  return nullptr;
}

}  // namespace

void create_volume(Step& step) {
  Titled{step, step.context.instance(), "storage"}.create(
      [&](const std::string& /*title*/) { return describe_volume(step); });
}

void start_volume(Step& step) {
  Titled{step, step.context.instance(), "storage"}.bring_up("online", "online");
}

void delete_volume(Step& step) {
  Titled volume{step, step.context.instance(), "storage"};
  // Only the server's deletion, which comes later, will free a volume that was not detached.
  if (InstanceContext* server = volume.url().empty() ? nullptr : holder_of(step, volume.url())) {
    step.context.log(LogLevel::info,
                     fmt::format("{} is still attached, and will be deleted with {}", volume.name(),
                                 server->id()));
    server->change_runtime_property({cleanup_property, volume.url()}, true);
    volume.forget();
  }
  volume.destroy(step.inputs.flag("wait_finish", true));
}

void attach_volume(Step& step) {
  Joint joint{step};
  for (Titled* end : {&joint.volume, &joint.server}) {
    if (end->url().empty()) cloud::refuse(end->name() + " has not been created");
  }
  (void)cloud::obtain(step.attempt, joint.link);
  joint.volume_instance.change_runtime_property({"occi_storage_link_url"}, joint.link.url());
  const Fields link = joint.link.get().attributes;
  if (!is_attached(joint, link)) {
    step.attempt.wait_for(joint.volume.name() + " to be attached", step.pace());
  }
  joint.volume_instance.change_runtime_property({"device"}, link.get("occi.storagelink.deviceid"));
}

void detach_volume(Step& step) {
  Joint joint{step};
  if (step.inputs.flag("skip_action")) {
    joint.link.forget();
    joint.volume_instance.change_runtime_property({joint.link.ledger_property()}, std::nullopt);
  } else {
    joint.link.destroy(step.inputs.flag("wait_finish", true));
  }
  for (const char* key : {"occi_storage_link_url", "device"}) {
    joint.volume_instance.change_runtime_property({key}, std::nullopt);
  }
}

}  // namespace tutti::occi
