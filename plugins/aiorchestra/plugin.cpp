#include "plugins/aiorchestra/plugin.hpp"

#include "embedded/aiorchestra_types.hpp"

namespace tutti {

Plugin aiorchestra_plugin() {
  return {.name = "aiorchestra", .type_library = embedded::aiorchestra_types()};
}

}  // namespace tutti
