#include "engine/deploy/hosting.hpp"

#include <algorithm>

#include "engine/functions/tosca/scalars.hpp"

namespace tutti {

bool derives_from(const Strings& hierarchy, std::string_view name) {
  return std::ranges::any_of(hierarchy, [&](std::string_view type) {
    return type.substr(type.find_last_of(".:") + 1) == name;
  });
}

std::vector<std::optional<std::size_t>> nearest_hosts(const std::vector<Storey>& storeys) {
  std::vector<std::optional<std::size_t>> hosts(storeys.size());
  std::vector<bool> seen(storeys.size());
  std::vector<std::size_t> passed;
  for (std::size_t top = 0; top < storeys.size(); ++top) {
    // Down to a host, to the bottom, or to where an earlier descent has found the answer.
    std::size_t at = top;
    while (!seen[at] && !storeys[at].is_host) {
      seen[at] = true;
      passed.push_back(at);
      at = storeys[at].below.value_or(at);
    }
    if (storeys[at].is_host) hosts[at] = at;
    for (const std::size_t above : passed) hosts[above] = hosts[at];
    passed.clear();
  }
  return hosts;
}

void find_hosts(Plan& plan) {
  const bool hosts_contain = !has_strict_values(plan);
  std::vector<Storey> storeys;
  for (auto& [name, node] : plan.nodes) {
    Storey storey{.is_host = derives_from(node.type_hierarchy, "Compute")};
    for (Relationship& relationship : node.relationships) {
      relationship.hosted = !storey.below && derives_from(relationship.type_hierarchy, "HostedOn");
      relationship.contained = relationship.hosted && hosts_contain;
      if (relationship.hosted) storey.below = plan.nodes.position_of(relationship.target);
    }
    storeys.push_back(storey);
  }
  auto node = plan.nodes.begin();
  for (const std::optional<std::size_t> host : nearest_hosts(storeys)) {
    (node++)->second.host = host ? std::optional{plan.nodes.entry(*host).first} : std::nullopt;
  }
}

}  // namespace tutti
