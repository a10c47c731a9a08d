#pragma once

#include <string>

#include "plugins/vcloud/director.hpp"

// The operations that plugin.cpp names, and what their files share.

namespace tutti::vcloud {

// server.cpp
void validate_server(Director& director);
void create_server(Director& director);
void configure_server(Director& director);
void start_server(Director& director);
void stop_server(Director& director);
void delete_server(Director& director);
void check_server(Director& director);
void remove_keys(Director& director);

// nics.cpp
void validate_port(Director& director);

// vdc.cpp
void validate_vdc(Director& director);
void create_vdc(Director& director);
void delete_vdc(Director& director);
void check_vdc(Director& director);

// volume.cpp
void validate_volume(Director& director);
void create_volume(Director& director);
void delete_volume(Director& director);
void check_volume(Director& director);
void attach_volume(Director& director);
void detach_volume(Director& director);

// network.cpp
void validate_network(Director& director);
void create_network(Director& director);
void delete_network(Director& director);
void check_network(Director& director);
/// The addresses that a Network hands out by itself, without DHCP.
[[nodiscard]] std::vector<Range> static_ranges(Director& director, const Node& network);

// nat.cpp. A FloatingIP is a PublicNAT whose rules are for all traffic, both ways.
void validate_nat(Director& director);
void connect_server_to_nat(Director& director);
void check_network_nat(Director& director);
void connect_network_to_nat(Director& director);
void disconnect_from_nat(Director& director);
/// For a FloatingIP or a PublicNAT: throws Error for wrong settings, or a gateway that will not do.
void check_nat_settings(Director& director, const Node& node);

// firewall.cpp
void validate_security_group(Director& director);
void add_firewall_rules(Director& director);
void remove_firewall_rules(Director& director);
void check_firewall_settings(Director& director, const Node& group);

// keypair.cpp
void validate_key_pair(Director& director);
void create_key_pair(Director& director);
void delete_key_pair(Director& director);
void connect_key_pair(Director& director);
void disconnect_key_pair(Director& director);

}  // namespace tutti::vcloud
