#include "cli/local/executors.hpp"

#include "cli/environment.hpp"
#include "engine/yaml/read_value.hpp"
#include "plugins/aiorchestra/plugin.hpp"
#include "plugins/artifact/plugin.hpp"
#include "plugins/common/cloud/settings.hpp"
#include "plugins/diamond/plugin.hpp"
#include "plugins/gcp/plugin.hpp"
#include "plugins/occi/plugin.hpp"
#include "plugins/openstack/plugin.hpp"
#include "plugins/script/plugin.hpp"
#include "plugins/sdk/loader.hpp"
#include "plugins/ssh/plugin.hpp"
#include "plugins/vcloud/plugin.hpp"
#include "workflows/manager/parse_options.hpp"

namespace tutti::cli {
namespace {

FilePolicy file_policy(const Arguments& arguments, const ManagerSettings& settings) {
  const Path& data = settings.data_folder;
  // Where scripts run as the daemon's user, they can read whatever it can.
  if (arguments.runner_sockets.empty()) return {.work_root = data / "work"};
  return {.work_root = data / "work",
          // systemd names the configuration folder.
          .closed = {data, environment("CONFIGURATION_DIRECTORY"), environment("TUTTI_CONFIG"),
                     arguments.config, arguments.tls_key, "/proc"},
          // The data folder is also the service's home.
          .open = {data / ".ssh", data / ".globus"}};
}

cloud::Settings cloud_settings(const Arguments& arguments, const ManagerSettings& settings) {
  const bool daemon = settings.role == ManagerSettings::Role::daemon;
  return {.lent_to = daemon ? arguments.lend_credentials_to : Strings{"*"},
          .file_policy = file_policy(arguments, settings),
          .offline = settings.imports.offline,
          .fetch_policy = fetch_options(settings.imports).policy,
          .read_yaml = read_yaml_value};
}

}  // namespace

Registry load_registry(const Arguments& arguments, const ManagerSettings& settings) {
  Registry registry;
  ScriptSettings scripts{.data_folder = settings.data_folder,
                         .runner_sockets = arguments.runner_sockets,
                         .fetch_policy = fetch_options(settings.imports).policy};
  // A frozen manager's scripts must be gone before another manager repeats them.
  if (!settings.database.empty()) scripts.lease = settings.lease * 3 / 5;
  SshPlugins ssh = ssh_plugins(scripts, file_policy(arguments, settings));
  scripts.run_on_host = std::move(ssh.run_on_host);
  registry.add(script_plugin(scripts));
  registry.add(artifact_plugin(scripts, ssh));
  registry.add(std::move(ssh.fabric));
  const cloud::Settings clouds = cloud_settings(arguments, settings);
  registry.add(openstack_plugin(clouds));
  registry.add(gcp_plugin(clouds));
  registry.add(vcloud_plugin(clouds));
  registry.add(occi_plugin(clouds));
  registry.add(aiorchestra_plugin(clouds));
  registry.add(diamond_plugin());
  const std::string named =
      arguments.plugins_dir.empty() ? environment("TUTTI_PLUGINS_DIR") : arguments.plugins_dir;
  load_plugins(named.empty() ? default_plugins_folder() : Path{named}, registry);
  return registry;
}

}  // namespace tutti::cli
