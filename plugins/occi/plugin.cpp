#include "plugins/occi/plugin.hpp"

#include <fmt/format.h>

#include "embedded/occi_types.hpp"
#include "plugins/occi/operations.hpp"
#include "plugins/occi/titled.hpp"

namespace tutti {
namespace occi {
namespace {

void delete_either(Step& step) {
  (is_server(step.context.instance()) ? delete_server : delete_volume)(step);
}

void check_status(Step& step) {
  InstanceContext& instance = step.context.instance();
  Titled resource{step, instance, is_server(instance) ? "compute" : "storage"};
  const std::string state = resource.state_in(resource.get());
  if (state != "active" && state != "online") {
    cloud::refuse(fmt::format("{} is in the state {}", resource.name(), state));
  }
}

}  // namespace
}  // namespace occi

Plugin occi_plugin(const cloud::Settings& settings) {
  using namespace occi;
  const OrderedMap<void (*)(Step&)> tasks{
      {"create", create_server},
      {"start", start_server},
      {"stop", stop_server},
      {"delete", delete_either},
      {"create_volume", create_volume},
      {"start_volume", start_volume},
      {"attach_volume", attach_volume},
      {"detach_volume", detach_volume},
      {"check_status", check_status},
  };
  Plugin plugin{.name = "occi", .type_library = embedded::occi_types()};
  for (const auto& [name, task] : tasks) {
    plugin.executors.set("cloudify_occi_plugin.tasks." + name, cloud::action_on(settings, task));
  }
  return plugin;
}

}  // namespace tutti
