#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "plugins/sdk/registry.hpp"

// All that a plugin built outside Tutti needs to include.

namespace tutti {

/// Tutti loads a plugin built for the same major version and the same or an earlier minor one.
///
/// A minor version may add functions and types, virtual functions at the end of InstanceContext and
/// OperationContext, and fields at the end of the structs that Tutti alone constructs:
/// OperationInfo, ExecutionInfo and NodeInfo. Any other change to an installed header's types,
/// signatures or inline functions needs a new major version.
inline constexpr std::uint32_t sdk_major_version = 1;
inline constexpr std::uint32_t sdk_minor_version = 0;

/// What a plugin was built for. It is an ELF note, so it can be read without running the plugin.
/// Its own layout never changes.
struct PluginStamp {
  std::uint32_t name_size = 6;
  std::uint32_t content_size = 16;
  std::uint32_t type = 1;
  std::array<char, 8> name{"Tutti"};

  std::uint32_t major_version = sdk_major_version;
  std::uint32_t minor_version = sdk_minor_version;
  // These tell libstdc++ from libc++, and from its own old and debugging ABIs.
  std::uint32_t string_size = sizeof(std::string);
  std::uint32_t vector_size = sizeof(std::vector<char>);
};

}  // namespace tutti

/// Makes this shared object a plugin. Write it once, outside any namespace, with the name of a
/// function that returns the tutti::Plugin.
#define TUTTI_PLUGIN(make_plugin)                                                           \
  [[gnu::section(".note.tutti"), gnu::used,                                                 \
    gnu::aligned(4)]] static constexpr tutti::PluginStamp tutti_plugin_stamp;               \
  extern "C" [[gnu::visibility("default")]] void tutti_make_plugin(tutti::Plugin& plugin) { \
    plugin = (make_plugin)();                                                               \
  }
