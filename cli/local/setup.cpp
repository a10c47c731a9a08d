#include "cli/local/setup.hpp"

#include <array>
#include <climits>

#include <unistd.h>

#include <fmt/format.h>

#include "cli/environment.hpp"
#include "core/error.hpp"
#include "engine/yaml/read_value.hpp"
#include "plugins/ssh/known_hosts.hpp"

namespace tutti::cli {
namespace {

OrderedMap<Path> read_import_map(const Path& file) {
  const Value entries = read_yaml_value(read_file(file), file.string());
  if (!entries.is_map()) {
    throw invalid(fmt::format("{} must hold an object from imports to files, not {}", file.string(),
                              describe(entries.kind())));
  }
  OrderedMap<Path> import_map;
  for (const auto& [import, target] : entries.as_map()) {
    if (!target.is_string()) {
      throw invalid(fmt::format("{}: '{}' must be mapped to a file's name, not {}", file.string(),
                                import, describe(target.kind())));
    }
    import_map.set(import, file.parent_path() / target.as_string());
  }
  return import_map;
}

/// `tutti` under an XDG base folder; empty if the user has no home.
Path user_folder(const char* variable, const char* under_home) {
  if (const Path base = environment(variable); base.is_absolute()) return base / "tutti";
  if (const Path home = environment("HOME"); home.is_absolute()) return home / under_home / "tutti";
  return {};
}

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace

std::string database_url(const Arguments& arguments) {
  return arguments.database.empty() ? environment("TUTTI_DATABASE") : arguments.database;
}

Path data_folder(const Arguments& arguments) {
  if (!arguments.data_dir.empty()) return std::filesystem::absolute(arguments.data_dir);
  if (const Path named = environment("TUTTI_DATA_DIR"); !named.empty())
    return std::filesystem::absolute(named);
  if (Path folder = user_folder("XDG_STATE_HOME", ".local/state"); !folder.empty()) return folder;
  throw invalid("neither XDG_STATE_HOME nor HOME is set: name a data folder with --data-dir");
}

Path import_cache() {
  const Path folder = user_folder("XDG_CACHE_HOME", ".cache");
  return folder.empty() ? folder : folder / "imports";
}

ImportSettings import_settings(const Arguments& arguments, bool for_daemon) {
  ImportSettings settings{.offline = arguments.offline,
                          .allow_private_addresses = !for_daemon,
                          .allowed_networks = arguments.allowed_import_networks};
  settings.strict = arguments.strict;
  for (const std::string& folder : arguments.profile_path) {
    if (!std::filesystem::is_directory(folder))
      throw invalid(fmt::format("--profile-path: '{}' is no folder", folder));
    settings.profile_path.emplace_back(folder);
  }
  if (!arguments.import_map.empty()) settings.import_map = read_import_map(arguments.import_map);
  return settings;
}

Duration shutdown_grace(const Arguments& arguments) {
  return arguments.shutdown_grace ? from_seconds(*arguments.shutdown_grace)
                                  : ManagerSettings{}.shutdown_grace;
}

ManagerSettings manager_settings(const Arguments& arguments, ManagerSettings::Role role) {
  ManagerSettings settings{
      .data_folder = data_folder(arguments),
      .role = role,
      .imports = import_settings(arguments, role == ManagerSettings::Role::daemon),
      .secret_key = environment("TUTTI_SECRET_KEY"),
      .database = database_url(arguments),
      .manager_name = arguments.manager_name.empty() ? host_name() : arguments.manager_name,
      .shutdown_grace = shutdown_grace(arguments)};
  if (arguments.lease) {
    if (!(*arguments.lease >= 1)) throw invalid("--lease takes at least 1 second");
    settings.lease = from_seconds(*arguments.lease);
  }
  settings.on_host_deleted = [keys = KnownHosts{settings.data_folder}](InstanceContext& host) {
    keys.forget_instance(host);
  };
  // A command also sends these with its request; here they reach its components' executions too.
  settings.task_retries = arguments.task_retries.value_or(settings.task_retries);
  settings.subgraph_retries = arguments.subgraph_retries.value_or(settings.subgraph_retries);
  settings.concurrency = arguments.concurrency.value_or(settings.concurrency);
  if (arguments.task_retry_interval) {
    settings.task_retry_interval = from_seconds(*arguments.task_retry_interval);
  }
  return settings;
}

}  // namespace tutti::cli
