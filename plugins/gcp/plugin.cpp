#include "plugins/gcp/plugin.hpp"

#include "embedded/gcp_types.hpp"
#include "plugins/gcp/operations.hpp"
#include "plugins/gcp/resources.hpp"

namespace tutti {

Plugin gcp_plugin(const cloud::Settings& settings) {
  using namespace gcp;
  const OrderedMap<void (*)(Step&)> tasks{
      {"backend_service.create", create_backend_service},
      {"backend_service.delete", delete_resources},
      {"backend_service.add_backend", add_backend},
      {"backend_service.remove_backend", remove_backend},
      {"check_status", check_resources},
      {"disk.create", create_disk},
      {"disk.delete", delete_disk},
      {"disk.add_boot_disk", add_boot_disk},
      {"firewall.create", create_firewall},
      {"firewall.delete", delete_resources},
      {"firewall.create_security_group", create_security_group},
      {"firewall.delete_security_group", delete_resources},
      {"forwarding_rule.create", create_forwarding_rule},
      {"forwarding_rule.delete", delete_resources},
      {"health_check.create", create_health_check},
      {"health_check.delete", delete_resources},
      {"image.create", create_image},
      {"image.delete", delete_image},
      {"instance.create", create_instance},
      {"instance.delete", delete_resources},
      {"instance.add_external_ip", add_external_ip},
      {"instance.remove_external_ip", remove_external_ip},
      {"instance.add_instance_tag", add_instance_tags},
      {"instance.remove_instance_tag", remove_instance_tags},
      {"instance.attach_disk", attach_disk},
      {"instance.detach_disk", detach_disk},
      {"instance.add_ssh_key", add_ssh_key},
      {"instance.contained_in", share_ssh_keys},
      {"instance_group.create", create_instance_group},
      {"instance_group.delete", delete_resources},
      {"instance_group.add_to_instance_group", add_to_instance_group},
      {"instance_group.remove_from_instance_group", remove_from_instance_group},
      {"keypair.create", create_key_pair},
      {"keypair.delete", delete_key_pair},
      {"network.create", create_network},
      {"network.delete", delete_resources},
      {"ssl_certificate.create", create_ssl_certificate},
      {"ssl_certificate.delete", delete_resources},
      {"static_ip.create", create_static_ip},
      {"static_ip.delete", delete_resources},
      {"target_proxy.create", create_target_proxy},
      {"target_proxy.delete", delete_resources},
      {"url_map.create", create_url_map},
      {"url_map.delete", delete_resources},
  };
  Plugin plugin{.name = "gcp", .type_library = embedded::gcp_types()};
  for (const auto& [name, task] : tasks) {
    CheckedExecutor executor{.run = cloud::action_on(settings, task)};
    if (name.ends_with(".create")) executor.objection = shared_name_objection;
    plugin.executors.set("gcp.compute." + name, std::move(executor));
  }
  return plugin;
}

}  // namespace tutti
