#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace tutti {

/// Each target defines this. An exception that leaves it is a finding, like a sanitizer's report.
void fuzz(std::string_view bytes);

inline void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error{rule};
}

}  // namespace tutti

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one file, and the linker needs this.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tutti::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
