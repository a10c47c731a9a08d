#include "plugins/aiorchestra/plugin.hpp"

#include <utility>

#include <fmt/format.h>

#include "embedded/aiorchestra_types.hpp"
#include "plugins/aiorchestra/operations.hpp"

namespace tutti {

void aiorchestra::Operations::add(std::string_view module, std::initializer_list<Entry> entries) {
  for (const Entry& entry : entries) {
    executors.set(fmt::format("openstack_plugin.tasks.{}:{}", module, entry.function),
                  cloud::action_on(settings, entry.run));
  }
}

Plugin aiorchestra_plugin(const cloud::Settings& settings) {
  using namespace aiorchestra;
  Operations operations{settings};
  for (const auto add :
       {add_credential_operations, add_server_operations, add_network_operations,
        add_port_operations, add_security_group_operations, add_balancer_operations}) {
    add(operations);
  }
  operations.executors.set("aiorchestra.core.noop:noop",
                           [](OperationContext& /*context*/) { return Outcome::done(); });
  return {.name = "aiorchestra",
          .type_library = embedded::aiorchestra_types(),
          .executors = std::move(operations.executors)};
}

}  // namespace tutti
