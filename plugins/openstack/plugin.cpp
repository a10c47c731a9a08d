#include "plugins/openstack/plugin.hpp"

#include "embedded/openstack_types.hpp"

namespace tutti {

Plugin openstack_plugin() {
  return {.name = "openstack", .type_library = embedded::openstack_types()};
}

}  // namespace tutti
