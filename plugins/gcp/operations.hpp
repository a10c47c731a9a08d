#pragma once

#include "plugins/gcp/step.hpp"

// What plugin.cpp names as tasks, by the file that has it.

namespace tutti::gcp {

// instances.cpp
void create_instance(Step& step);

// groups.cpp
void create_instance_group(Step& step);
void add_to_instance_group(Step& step);
void remove_from_instance_group(Step& step);

// disks.cpp
void create_disk(Step& step);
void delete_disk(Step& step);
void add_boot_disk(Step& step);
void attach_disk(Step& step);
void detach_disk(Step& step);

// images.cpp
void create_image(Step& step);
void delete_image(Step& step);

// key_pairs.cpp
void create_key_pair(Step& step);
void delete_key_pair(Step& step);
void add_ssh_key(Step& step);
void share_ssh_keys(Step& step);

// networks.cpp
void create_network(Step& step);
void create_static_ip(Step& step);
void add_external_ip(Step& step);
void remove_external_ip(Step& step);

// firewalls.cpp
void create_firewall(Step& step);
void create_security_group(Step& step);
void add_instance_tags(Step& step);
void remove_instance_tags(Step& step);

// balancers.cpp
void create_health_check(Step& step);
void create_backend_service(Step& step);
void add_backend(Step& step);
void remove_backend(Step& step);
void create_url_map(Step& step);
void create_ssl_certificate(Step& step);
void create_target_proxy(Step& step);
void create_forwarding_rule(Step& step);

}  // namespace tutti::gcp
