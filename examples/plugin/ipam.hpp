#pragma once

#include <plugins/sdk/plugin.hpp>

/// Leases IPv4 addresses from a pool, one to each instance of ipam.nodes.Address.
tutti::Plugin ipam_plugin();
