#pragma once

#include <string>

#include "plugins/openstack/resources/resource.hpp"

// The joints between resources, by their ids. Each function first reads what is there, so it may be
// called again and again, and returns once the joint is made or undone. Undoing succeeds if either
// end is gone.

namespace tutti::openstack {

[[nodiscard]] bool router_has_subnet(Client& client, const std::string& router,
                                     const std::string& subnet);
void add_router_interface(Client& client, const std::string& router, const std::string& subnet);
void remove_router_interface(Client& client, const std::string& router, const std::string& subnet);

/// Each route is {destination, nexthop}. The router's others stay.
void add_routes(Client& client, const std::string& router, const List& routes);
void remove_routes(Client& client, const std::string& router, const List& routes);

/// To the first of `ports` that a router joins to the floating IP's network.
void associate(Client& client, const std::string& floating_ip, const Strings& ports,
               const std::string& fixed_address = {});
/// Only from one of `ports`.
void disassociate(Client& client, const std::string& floating_ip, const Strings& ports);

void attach_port(Client& client, const std::string& server, const std::string& port);
void detach_port(Client& client, const std::string& server, const std::string& port);

/// The volume's entry for this server; null if it has none.
[[nodiscard]] Value attachment_to(const Value& volume, const std::string& server);
/// Gives the device's name. An empty `device` leaves the choice to Nova.
std::string attach_volume(Client& client, const std::string& server, const std::string& volume,
                          const std::string& device, const cloud::Pace& pace);
void detach_volume(Client& client, const std::string& server, const std::string& volume,
                   const cloud::Pace& pace);

// Security groups.
[[nodiscard]] bool server_has_group(Client& client, const std::string& server,
                                    const std::string& group);
void secure_server(Client& client, const std::string& server, const std::string& group,
                   bool member);
void secure_port(Client& client, const std::string& port, const std::string& group, bool member);

}  // namespace tutti::openstack
