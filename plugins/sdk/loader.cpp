#include "plugins/sdk/loader.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include <dlfcn.h>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/version.hpp"
#include "plugins/sdk/stamp_reader.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

void check_compatible(const PluginStamp& stamp) {
  const PluginStamp ours;
  if (stamp.major_version != ours.major_version || stamp.minor_version > ours.minor_version) {
    throw invalid(fmt::format(
        "it was built for SDK {}.{}, and Tutti {} has SDK {}.{}; build it again with this release",
        stamp.major_version, stamp.minor_version, version(), ours.major_version,
        ours.minor_version));
  }
  if (stamp.string_size != ours.string_size || stamp.vector_size != ours.vector_size) {
    throw invalid("it was built with another C++ standard library, or another ABI of it");
  }
}

void check_complete(const Plugin& plugin) {
  if (plugin.name.empty()) throw invalid("it has no name");
  for (const auto& [task, executor] : plugin.executors) {
    if (!executor) throw invalid(fmt::format("its task '{}' has no function", task));
  }
}

Plugin load(const Path& file) {
  if (!fs::is_regular_file(file)) throw invalid("it is not a file");
  check_compatible(read_stamp(read_file(file)));

  // RTLD_NOW: a missing symbol is an error here, and not a crash in the middle of an operation.
  void* library = ::dlopen(fs::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  void* entry = library != nullptr ? ::dlsym(library, "tutti_make_plugin") : nullptr;
  if (entry == nullptr) throw invalid(::dlerror());

  Plugin plugin;
  reinterpret_cast<void (*)(Plugin&)>(entry)(plugin);
  check_complete(plugin);
  return plugin;
}

std::vector<Path> plugin_files(const Path& folder) {
  std::error_code error;
  const fs::directory_iterator entries{folder, error};
  if (error == std::errc::no_such_file_or_directory && folder == default_plugins_folder()) {
    return {};
  }
  if (error) {
    throw invalid(
        fmt::format("cannot read the plugins folder {}: {}", folder.string(), error.message()));
  }
  std::vector<Path> files;
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().extension() == ".so") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

/// Adds `loaded`, and takes its tasks away from the first `built_in` plugins.
Registry extended(const Registry& registry, std::size_t built_in, Plugin loaded) {
  Registry result;
  for (Plugin plugin : registry.plugins()) {
    if (result.plugins().size() < built_in) {
      plugin.executors.erase_if(
          [&](const auto& executor) { return loaded.executors.contains(executor.first); });
    }
    result.add(std::move(plugin));
  }
  result.add(std::move(loaded));
  return result;
}

}  // namespace

Path default_plugins_folder() {
  std::error_code ignored;
  const Path program = fs::read_symlink("/proc/self/exe", ignored);
  return "/" / program.parent_path().parent_path() / "lib/tutti/plugins";
}

void load_plugins(const Path& folder, Registry& registry) {
  const std::size_t built_in = registry.plugins().size();
  Strings refusals;
  for (const Path& file : plugin_files(folder)) {
    const auto refuse = [&](std::string_view cause) {
      refusals.push_back(fmt::format("cannot load the plugin {}: {}", file.string(), cause));
    };
    try {
      registry = extended(registry, built_in, load(file));
    } catch (const std::exception& error) {
      refuse(error.what());
    } catch (...) {
      refuse("it threw something that is not a std::exception");
    }
  }
  if (!refusals.empty()) throw invalid(join(refusals, "\n"));
}

}  // namespace tutti
