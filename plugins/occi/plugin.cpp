#include "plugins/occi/plugin.hpp"

#include "embedded/occi_types.hpp"

namespace tutti {

Plugin occi_plugin() {
  return {.name = "occi", .type_library = embedded::occi_types()};
}

}  // namespace tutti
