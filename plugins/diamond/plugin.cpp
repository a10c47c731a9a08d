#include "plugins/diamond/plugin.hpp"

#include "embedded/diamond_types.hpp"

namespace tutti {

Plugin diamond_plugin() {
  return {.name = "diamond", .type_library = embedded::diamond_types()};
}

}  // namespace tutti
