#include "plugins/gcp/plugin.hpp"

#include "embedded/gcp_types.hpp"

namespace tutti {

Plugin gcp_plugin() {
  return {.name = "gcp", .type_library = embedded::gcp_types()};
}

}  // namespace tutti
