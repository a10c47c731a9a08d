#include "core/version.hpp"

namespace tutti {

std::string_view version() {
  return TUTTI_VERSION;
}

}  // namespace tutti
