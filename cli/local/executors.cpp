#include "cli/local/executors.hpp"

#include "cli/environment.hpp"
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

Registry load_registry(const Arguments& arguments, const ManagerSettings& settings) {
  Registry registry;
  ScriptSettings scripts{.data_folder = settings.data_folder,
                         .fetch_policy = fetch_options(settings.imports).policy};
  SshPlugins ssh = ssh_plugins(scripts);
  scripts.run_on_host = std::move(ssh.run_on_host);
  registry.add(script_plugin(scripts));
  registry.add(std::move(ssh.fabric));
  for (const auto plugin :
       {openstack_plugin, gcp_plugin, vcloud_plugin, occi_plugin, diamond_plugin}) {
    registry.add(plugin());
  }
  const std::string named =
      arguments.plugins_dir.empty() ? environment("TUTTI_PLUGINS_DIR") : arguments.plugins_dir;
  load_plugins(named.empty() ? default_plugins_folder() : Path{named}, registry);
  return registry;
}

}  // namespace tutti::cli
