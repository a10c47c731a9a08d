#include "plugins/script/placement.hpp"

#include <arpa/inet.h>

#include "core/python_text.hpp"
#include "core/text.hpp"

namespace tutti {

bool is_loopback(const std::string& address) {
  in_addr four{};
  if (::inet_pton(AF_INET, address.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24 == 127;
  in6_addr six{};
  if (::inet_pton(AF_INET6, address.c_str(), &six) == 1) return IN6_IS_ADDR_LOOPBACK(&six);
  return ascii_lower(address) == "localhost";
}

std::string host_address(InstanceContext& host) {
  const Value& assigned = host.runtime_properties().get("ip");
  const Value& address = assigned.truthy() ? assigned : host.properties().get("ip");
  return address.truthy() ? python_str(address) : "";
}

Map agent_config(InstanceContext& host) {
  Map merged;
  for (const Map* source : {&host.properties(), &host.runtime_properties()}) {
    for (const char* name : {"cloudify_agent", "agent_config"}) {
      const Value& config = source->get(name);
      if (!config.is_map()) continue;
      for (const auto& [key, value] : config.as_map()) {
        if (value.truthy() || value.is_bool() || value.is_number()) merged.set(key, value);
      }
    }
  }
  return merged;
}

bool runs_on_host(OperationContext& context) {
  if (context.operation().executor == "central_deployment_agent") return false;
  InstanceContext* host = context.instance().host();
  if (host == nullptr) return false;
  const Map config = agent_config(*host);
  const bool is_here = config.get("install_method") == "local" || is_loopback(host_address(*host));
  return !is_here || config.contains("user");
}

}  // namespace tutti
