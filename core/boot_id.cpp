#include "core/boot_id.hpp"

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace tutti {

std::string boot_id() {
  try {
    return std::string{trim(read_file("/proc/sys/kernel/random/boot_id"))};
  } catch (const Error&) {
    return random_uuid();
  }
}

}  // namespace tutti
