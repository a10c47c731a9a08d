#include "engine/cloudify/library/base_types.hpp"

#include "embedded/cloudify_types.hpp"
#include "engine/reading/versioned_text.hpp"

namespace tutti {

std::string base_types(int minor_version) {
  return reading::text_for_version(embedded::cloudify_types(), 1, minor_version);
}

}  // namespace tutti
