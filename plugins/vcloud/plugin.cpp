#include "plugins/vcloud/plugin.hpp"

#include "embedded/vcloud_types.hpp"
#include "plugins/vcloud/operations.hpp"

namespace tutti {
namespace vcloud {
namespace {

struct Implementation {
  const char* task;
  void (*operation)(Director&);
};

constexpr Implementation implementations[] = {
    {"vcloud_server_plugin.server.creation_validation", validate_server},
    {"vcloud_server_plugin.server.create", create_server},
    {"vcloud_server_plugin.server.configure", configure_server},
    {"vcloud_server_plugin.server.start", start_server},
    {"vcloud_server_plugin.server.stop", stop_server},
    {"vcloud_server_plugin.server.delete", delete_server},
    {"vcloud_server_plugin.server.check_status", check_server},
    {"vcloud_server_plugin.server.remove_keys", remove_keys},
    {"vcloud_server_plugin.vdc.creation_validation", validate_vdc},
    {"vcloud_server_plugin.vdc.create", create_vdc},
    {"vcloud_server_plugin.vdc.delete", delete_vdc},
    {"vcloud_server_plugin.vdc.check_status", check_vdc},
    {"vcloud_storage_plugin.volume.creation_validation", validate_volume},
    {"vcloud_storage_plugin.volume.create_volume", create_volume},
    {"vcloud_storage_plugin.volume.delete_volume", delete_volume},
    {"vcloud_storage_plugin.volume.check_status", check_volume},
    {"vcloud_storage_plugin.volume.attach_volume", attach_volume},
    {"vcloud_storage_plugin.volume.detach_volume", detach_volume},
    {"vcloud_network_plugin.network.creation_validation", validate_network},
    {"vcloud_network_plugin.network.create", create_network},
    {"vcloud_network_plugin.network.delete", delete_network},
    {"vcloud_network_plugin.network.check_status", check_network},
    {"vcloud_network_plugin.port.creation_validation", validate_port},
    {"vcloud_network_plugin.floatingip.creation_validation", validate_nat},
    {"vcloud_network_plugin.floatingip.connect_floatingip", connect_server_to_nat},
    {"vcloud_network_plugin.floatingip.disconnect_floatingip", disconnect_from_nat},
    {"vcloud_network_plugin.public_nat.creation_validation", validate_nat},
    {"vcloud_network_plugin.public_nat.server_connect_to_nat", connect_server_to_nat},
    {"vcloud_network_plugin.public_nat.server_disconnect_from_nat", disconnect_from_nat},
    {"vcloud_network_plugin.public_nat.net_connect_to_nat_preconfigure", check_network_nat},
    {"vcloud_network_plugin.public_nat.net_connect_to_nat", connect_network_to_nat},
    {"vcloud_network_plugin.public_nat.net_disconnect_from_nat", disconnect_from_nat},
    {"vcloud_network_plugin.security_group.creation_validation", validate_security_group},
    {"vcloud_network_plugin.security_group.create", add_firewall_rules},
    {"vcloud_network_plugin.security_group.delete", remove_firewall_rules},
    {"vcloud_network_plugin.keypair.creation_validation", validate_key_pair},
    {"vcloud_network_plugin.keypair.create", create_key_pair},
    {"vcloud_network_plugin.keypair.delete", delete_key_pair},
    {"vcloud_network_plugin.keypair.server_connect_to_keypair", connect_key_pair},
    {"vcloud_network_plugin.keypair.server_disconnect_from_keypair", disconnect_key_pair},
};

}  // namespace
}  // namespace vcloud

Plugin vcloud_plugin(const cloud::Settings& settings) {
  Plugin plugin{.name = "vcloud", .type_library = embedded::vcloud_types()};
  for (const vcloud::Implementation& each : vcloud::implementations) {
    plugin.executors.set(each.task, cloud::action_on(settings, each.operation));
  }
  return plugin;
}

}  // namespace tutti
