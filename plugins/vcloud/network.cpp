#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/vcloud/entity.hpp"
#include "plugins/vcloud/gateway.hpp"
#include "plugins/vcloud/operations.hpp"

namespace tutti::vcloud {
namespace {

constexpr Range lease_times{1, 0x7fffffff};

Address required_address(const Fields& fields, std::string_view key) {
  const std::optional<Address> address = fields.address(key);
  if (!address) fields.refuse(key, "is required");
  return *address;
}

/// A network's addresses, checked against each other.
struct Layout {
  Address gateway;
  Address netmask;
  Strings dns;
  std::optional<Range> fixed;
  std::optional<Range> leased;
  std::uint32_t default_lease;
  std::uint32_t max_lease;

  explicit Layout(const Fields& network)
      : gateway{required_address(network, "gateway_ip")},
        netmask{required_address(network, "netmask")},
        dns{network.texts("dns")},
        default_lease{network["dhcp"].number("default_lease", lease_times).value_or(3600)},
        max_lease{network["dhcp"].number("max_lease", lease_times).value_or(7200)} {
    if (!std::has_single_bit(~netmask + 1))
      network.expect("netmask", "a mask such as 255.255.255.0");
    fixed = range(network, "static_range");
    const Fields dhcp = network["dhcp"];
    leased = range(dhcp, "dhcp_range");
    if (network.has("dhcp") && !leased) dhcp.refuse("dhcp_range", "is required");
    if (fixed && leased && fixed->overlaps(*leased)) {
      dhcp.refuse("dhcp_range", "overlaps the static_range");
    }
    for (const std::string& server : dns) {
      if (!parse_address(server)) network.expect("dns", "a list of IPv4 addresses");
    }
  }

 private:
  [[nodiscard]] std::optional<Range> range(const Fields& fields, std::string_view key) const {
    const std::optional<Range> range = fields.addresses(key);
    if (!range) return range;
    const Range subnet{gateway & netmask, gateway | ~netmask};
    if (!subnet.contains(range->first) || !subnet.contains(range->last)) {
      fields.expect(key,
                    fmt::format("within {}/{}", to_text(subnet.first), std::popcount(netmask)));
    }
    if (range->contains(gateway)) fields.refuse(key, "holds the gateway_ip");
    return range;
  }
};

std::string administered(const std::string& href) {
  return replace_all(href, "/api/network/", "/api/admin/network/");
}

class Network final : public Entity {
 public:
  Network(Director& director, Node network)
      : Entity{director, std::move(network), "network", "vcloud_network_name"} {}

  void add_dhcp_pool() {
    const Layout layout{settings()};
    if (!layout.leased) return;
    edit_own_gateway("add a DHCP pool", [&](const Gateway& gateway) {
      if (!gateway.dhcp_pools(wanted_name()).empty()) return false;
      switch_on(director_, gateway, "GatewayDhcpService", "Pool");
      const Xml pool = gateway.services()["GatewayDhcpService"].add("Pool");
      pool.add_text("IsEnabled", "true");
      pool.add("Network")
          .set_attribute("href", administered(require().attribute("href")))
          .set_attribute("name", wanted_name());
      pool.add_text("DefaultLeaseTime", std::to_string(layout.default_lease));
      pool.add_text("MaxLeaseTime", std::to_string(layout.max_lease));
      pool.add_text("LowIpAddress", to_text(layout.leased->first));
      pool.add_text("HighIpAddress", to_text(layout.leased->last));
      return true;
    });
  }

 private:
  std::string wanted_name() override { return settings().text("name"); }

  References listed() override {
    const Xml vdc = director_.vdc();
    References networks = references(vdc.all("AvailableNetworks/Network"));
    // Only an administrator has this list, which also shows networks that are not ready.
    for (Reference& other : references(director_.records(find_link(vdc, "orgVdcNetworks")))) {
      const auto is_same = [&](const Reference& each) {
        return id_of(each.href) == id_of(other.href);
      };
      if (std::ranges::none_of(networks, is_same)) networks.push_back(std::move(other));
    }
    return networks;
  }

  Request creation(const std::string& description) override {
    const Layout layout{settings()};
    const Xml body = Xml::document("OrgVdcNetwork");
    body.set_attribute("name", settings().required("name"));
    body.add_text("Description", description);
    const Xml configuration = body.add("Configuration");
    const Xml scope = configuration.add("IpScopes").add("IpScope");
    scope.add_text("IsInherited", "false");
    scope.add_text("Gateway", to_text(layout.gateway));
    scope.add_text("Netmask", to_text(layout.netmask));
    if (!layout.dns.empty()) scope.add_text("Dns1", layout.dns[0]);
    if (layout.dns.size() > 1) scope.add_text("Dns2", layout.dns[1]);
    scope.add_text("DnsSuffix", settings().text("dns_suffix"));
    if (layout.fixed) {
      const Xml range = scope.add("IpRanges").add("IpRange");
      range.add_text("StartAddress", to_text(layout.fixed->first));
      range.add_text("EndAddress", to_text(layout.fixed->last));
    }
    configuration.add_text("FenceMode", "natRouted");
    const Gateway gateway = checked_gateway(director_, gateway_name(director_, settings()));
    body.add("EdgeGateway").set_attribute("href", gateway.href());
    body.add_text("IsShared", "false");
    const char* type = "orgVdcNetwork";
    return {"POST", link(director_.vdc(), "add", type), media_type(type), body};
  }

  Request deletion(const Xml& network) override {
    edit_own_gateway("remove a DHCP pool", [&](const Gateway& gateway) {
      const std::vector<Xml> pools = gateway.dhcp_pools(network.attribute("name"));
      for (const Xml& pool : pools) pool.remove();
      const Xml service = gateway.services()["GatewayDhcpService"];
      if (!service["Pool"]) service["IsEnabled"].set_text("false");
      return !pools.empty();
    });
    return {"DELETE", administered(network.attribute("href"))};
  }

  void edit_own_gateway(std::string_view purpose, const std::function<bool(const Gateway&)>& edit) {
    edit_gateway(director_, gateway_name(director_, settings()), purpose, edit);
  }

  [[nodiscard]] Fields settings() const { return node_.properties["network"]; }
};

}  // namespace

void validate_network(Director& director) {
  Network{director, Node::self(director.attempt)}.validate();
}

void create_network(Director& director) {
  Network network{director, Node::self(director.attempt)};
  network.create();
  if (!network.is_adopted()) network.add_dhcp_pool();
}

void delete_network(Director& director) {
  Network{director, Node::self(director.attempt)}.destroy();
}

void check_network(Director& director) {
  std::ignore = Network{director, Node::self(director.attempt)}.require();
}

std::vector<Range> static_ranges(Director& director, const Node& network) {
  return ip_ranges(Network{director, network}.require()["Configuration/IpScopes/IpScope"]);
}

}  // namespace tutti::vcloud
