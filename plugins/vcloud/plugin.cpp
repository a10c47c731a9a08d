#include "plugins/vcloud/plugin.hpp"

#include "embedded/vcloud_types.hpp"

namespace tutti {

Plugin vcloud_plugin() {
  return {.name = "vcloud", .type_library = embedded::vcloud_types()};
}

}  // namespace tutti
