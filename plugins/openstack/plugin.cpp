#include "plugins/openstack/plugin.hpp"

#include "embedded/openstack_types.hpp"
#include "plugins/openstack/cloudify/operations.hpp"

namespace tutti {

Plugin openstack_plugin(const cloud::Settings& settings) {
  return {.name = "openstack",
          .type_library = embedded::openstack_types(),
          .executors = openstack::cloudify_executors(settings)};
}

}  // namespace tutti
