#pragma once

#include "engine/model/plan.hpp"

namespace tutti {

/// Marks a TOSCA plan's HostedOn relationships, and gives each node the Compute at the bottom of
/// their chain. In 1.x a node lives inside its host, so each host has its own instances of it.
void find_hosts(Plan& plan);

}  // namespace tutti
