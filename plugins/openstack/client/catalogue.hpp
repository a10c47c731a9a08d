#pragma once

#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti::openstack {

enum class Service { nova, neutron, cinder, glance, keystone, octavia };

[[nodiscard]] std::string_view to_string(Service service);

/// The address that a service's paths follow, with its version and without a final slash. `login`
/// is what `log_in` gave as details. Throws Error if the cloud lacks the service.
[[nodiscard]] std::string endpoint_of(Service service, const Map& config, const Value& login);

}  // namespace tutti::openstack
