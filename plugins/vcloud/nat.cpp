#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "plugins/vcloud/gateway.hpp"
#include "plugins/vcloud/operations.hpp"
#include "plugins/vcloud/rule_owner.hpp"
#include "plugins/vcloud/vapp.hpp"

// All that is known of a mapping is read from the gateway's marked rules, so an operation that runs
// again neither takes a second address nor loses one.

namespace tutti::vcloud {
namespace {

constexpr std::string_view moved_from = " for port ";

std::string read_port(const Fields& rule, std::string_view key) {
  if (parse_ports(rule.text(key, "any")) == all_ports) return "any";
  return std::to_string(rule.number(key, all_ports).value());
}

/// What a FloatingIP or a PublicNAT asks for. The rules have no addresses yet.
struct Mapping {
  bool is_floating;
  Fields settings;
  std::optional<Address> address;
  std::vector<NatRule> rules;

  explicit Mapping(const Node& node)
      : is_floating{node.is_a("FloatingIP") || node.properties.has("floatingip")},
        settings{node.properties[is_floating ? "floatingip" : "nat"]},
        address{settings.address("public_ip")} {
    if (is_floating) {
      rules = {{.inbound = false}, {.inbound = true}};
      return;
    }
    for (const Fields& rule : node.properties.items("rules")) {
      if (rule.choice("type", "", {"snat", "dnat"}) == "dnat") {
        rules.push_back(
            {.inbound = true,
             .protocol = rule.choice("protocol", "any", {"tcp", "udp", "tcpudp", "icmp", "any"}),
             .public_port = read_port(rule, "original_port"),
             .private_port = read_port(rule, "translated_port")});
      } else if (std::ranges::all_of(rules, &NatRule::inbound)) {
        rules.emplace_back();
      }
    }
    if (rules.empty()) node.properties.refuse("rules", "must list at least one rule");
  }
};

bool covers(const std::string& addresses, const std::string& address) {
  const auto range = parse_addresses(addresses);
  const auto wanted = parse_address(address);
  return range && wanted && range->contains(*wanted);
}

bool share_protocol(const std::string& one, const std::string& other) {
  const auto includes = [](const std::string& wide, const std::string& narrow) {
    return wide == "any" || (wide == "tcpudp" && narrow != "icmp");
  };
  return one == other || includes(one, other) || includes(other, one);
}

/// Whether some packet would match both of two DNAT rules.
bool compete(const NatRule& wanted, const NatRule& other) {
  const auto ports = [](const NatRule& rule) {
    return parse_ports(rule.public_port).value_or(all_ports);
  };
  return other.inbound && covers(other.public_ip, wanted.public_ip) &&
         share_protocol(wanted.protocol, other.protocol) && ports(wanted).overlaps(ports(other));
}

[[noreturn]] void refuse_taken(const Gateway& gateway, const std::string& what, const NatRule& by) {
  cloud::refuse(fmt::format("{} is taken on the edge gateway '{}', by a {} rule between {} and {}",
                            what, gateway.name(), by.inbound ? "DNAT" : "SNAT", by.public_ip,
                            by.private_ip));
}

Address require_free_address(const Gateway& gateway) {
  if (const std::optional<Address> address = gateway.free_address()) return *address;
  cloud::refuse(fmt::format("the edge gateway '{}' has no free public address", gateway.name()));
}

/// The NAT rules of one relationship.
class Translation {
 public:
  explicit Translation(Director& director)
      : director_{director},
        owner_{director, "nat"},
        source_{Node::source(director.attempt)},
        target_{Node::target(director.attempt)} {}

  /// `inside` gives the private address or range, which lies on `network`.
  void add(const std::string& network, const std::function<std::string(const Gateway&)>& inside) {
    const Mapping mapping{target_};
    const std::string name = gateway_name(director_, mapping.settings);
    edit_gateway(director_, name, "add NAT rules", [&](const Gateway& gateway) {
      if (publish(gateway)) return false;
      if (!gateway.routes(network)) {
        cloud::refuse(
            fmt::format("the edge gateway '{}' does not route the network '{}'", name, network));
      }
      const std::string public_ip = choose_address(gateway, mapping);
      const std::string private_ip = inside(gateway);
      if (mapping.is_floating) require_unmapped(gateway, public_ip, private_ip);
      switch_on(director_, gateway, "NatService", "NatRule");
      for (NatRule rule : mapping.rules) {
        rule.description = owner_.mark();
        rule.public_ip = public_ip;
        rule.private_ip = private_ip;
        if (rule.inbound) {
          add_inbound(gateway, std::move(rule), mapping.is_floating);
        } else {
          add_outbound(gateway, rule);
        }
      }
      owner_.note_gateway(name);
      return true;
    });
  }

  void remove() {
    owner_.remove([&](const Gateway& gateway) {
      bool changed = false;
      for (const NatRule& rule : gateway.nat_rules()) {
        if (!owner_.owns(rule.description)) continue;
        if (source_.stored("ssh_public_ip") == rule.public_ip) {
          source_.store("ssh_public_ip", nullptr);
          source_.store("ssh_port", nullptr);
        }
        rule.element.remove();
        changed = true;
      }
      if (!changed) publish(gateway);
      return changed;
    });
  }

 private:
  [[nodiscard]] std::string choose_address(const Gateway& gateway, const Mapping& mapping) const {
    if (mapping.address) return to_text(*mapping.address);
    for (const NatRule& rule : gateway.nat_rules()) {
      if (owner_.shares_target(rule.description)) return rule.public_ip;
    }
    return to_text(require_free_address(gateway));
  }

  /// Nodes of one deployment may share an address, since its author said so.
  void require_unmapped(const Gateway& gateway, const std::string& public_ip,
                        const std::string& private_ip) const {
    for (const NatRule& rule : gateway.nat_rules()) {
      if (owner_.shares_deployment(rule.description)) continue;
      if (covers(rule.public_ip, public_ip))
        refuse_taken(gateway, "the address " + public_ip, rule);
      if (rule.private_ip == private_ip && rule.public_port == "any") {
        refuse_taken(gateway, "the server's address " + private_ip, rule);
      }
    }
  }

  /// The first rule to match wins, so one server's goes before its whole network's.
  static void add_outbound(const Gateway& gateway, const NatRule& rule) {
    for (const NatRule& other : gateway.nat_rules()) {
      if (!other.inbound && other.private_ip != rule.private_ip &&
          covers(other.private_ip, rule.private_ip)) {
        return gateway.add_nat_rule(rule, other.element);
      }
    }
    gateway.add_nat_rule(rule);
  }

  void add_inbound(const Gateway& gateway, NatRule rule, bool is_floating) const {
    const std::vector<NatRule> others = gateway.nat_rules();
    // Within a deployment, a rule for one port may be carved out of a rule for all.
    const auto yields = [&](const NatRule& other) {
      return owner_.shares_deployment(other.description) &&
             (other.public_port == "any") != (rule.public_port == "any");
    };
    const auto obstacle = [&] {
      return std::ranges::find_if(
          others, [&](const NatRule& other) { return compete(rule, other) && !yields(other); });
    };
    const std::string asked = rule.public_port;
    for (auto taken = obstacle(); taken != others.end(); taken = obstacle()) {
      if (is_floating) {
        return director_.attempt.context.log(
            LogLevel::warning,
            fmt::format("{} already leads to {}, so {} uses it only for outgoing traffic",
                        rule.public_ip, taken->private_ip, source_.instance.id()));
      }
      const std::uint32_t next = parse_ports(taken->public_port).value_or(all_ports).last + 1;
      if (asked == "any" || !all_ports.contains(next)) {
        refuse_taken(gateway, fmt::format("port {} of {}", asked, rule.public_ip), *taken);
      }
      rule.public_port = std::to_string(next);
    }
    if (rule.public_port != asked) {
      rule.description += fmt::format("{}{}", moved_from, asked);
      if (rule.private_port == "any") rule.private_port = asked;
    }
    const auto wider = std::ranges::find_if(others, [&](const NatRule& other) {
      return other.public_port == "any" && compete(rule, other);
    });
    gateway.add_nat_rule(rule, wider == others.end() ? Xml{} : wider->element);
  }

  /// Sets both ends' runtime properties by the rules, and says whether any is this relationship's.
  bool publish(const Gateway& gateway) const {
    bool present = false;
    Value public_ip;
    Map replacements;
    for (const NatRule& rule : gateway.nat_rules()) {
      if (!owner_.shares_target(rule.description)) continue;
      public_ip = rule.public_ip;
      if (const std::size_t at = rule.description.find(moved_from); at != std::string::npos) {
        replacements.set(rule.public_ip + ":" + rule.description.substr(at + moved_from.size()),
                         parse_number(rule.public_port));
      }
      if (!owner_.owns(rule.description)) continue;
      present = true;
      const std::string& reached =
          rule.private_port == "any" ? rule.public_port : rule.private_port;
      const bool is_first = source_.stored("ssh_port").is_null();
      if (rule.inbound && share_protocol(rule.protocol, "tcp") &&
          (reached == "22" || (reached == "any" && is_first))) {
        source_.store("ssh_public_ip", rule.public_ip);
        source_.store("ssh_port", rule.public_port == "any" ? "22" : rule.public_port);
      }
    }
    target_.store("public_ip", public_ip);
    target_.store("port_replacement", replacements.empty() ? Value{} : Value{replacements});
    // While the gateway is still ours, or this could overwrite what a later edit publishes.
    director_.attempt.context.checkpoint();
    return present;
  }

  Director& director_;
  RuleOwner owner_;
  Node source_;
  Node target_;
};

}  // namespace

void check_nat_settings(Director& director, const Node& node) {
  std::ignore = checked_gateway(director, gateway_name(director, Mapping{node}.settings));
}

void validate_nat(Director& director) {
  const Node node = Node::self(director.attempt);
  const Mapping mapping{node};
  const Gateway gateway = checked_gateway(director, gateway_name(director, mapping.settings));
  if (!node.stored("public_ip").is_null()) return;
  if (!mapping.address) {
    std::ignore = require_free_address(gateway);
  } else if (mapping.is_floating) {
    const std::string address = to_text(*mapping.address);
    for (const NatRule& rule : gateway.nat_rules()) {
      if (covers(rule.public_ip, address)) refuse_taken(gateway, "the address " + address, rule);
    }
  }
}

void connect_server_to_nat(Director& director) {
  const Nic nic = VApp{director, Node::source(director.attempt)}.primary_nic();
  Translation{director}.add(nic.network, [&](const Gateway&) { return nic.address; });
}

void check_network_nat(Director& director) {
  const Node nat = Node::target(director.attempt);
  if (nat.is_external()) return;
  const Mapping mapping{nat};
  if (mapping.rules.size() != 1 || mapping.rules.front().inbound) {
    nat.properties.refuse("rules", "must be one SNAT rule, as a network is connected to it");
  }
  check_nat_settings(director, nat);
}

void connect_network_to_nat(Director& director) {
  if (Node::target(director.attempt).is_external()) return;
  const Node network = Node::source(director.attempt);
  const std::string name = network.stored_text("vcloud_network_name");
  Translation{director}.add(name, [&](const Gateway& gateway) {
    std::vector<Range> ranges = static_ranges(director, network);
    for (const Xml& pool : gateway.dhcp_pools(name)) {
      const auto leased =
          parse_addresses(pool["LowIpAddress"].text() + "-" + pool["HighIpAddress"].text());
      if (leased) ranges.push_back(*leased);
    }
    if (ranges.empty()) cloud::refuse(fmt::format("the network '{}' hands out no addresses", name));
    return fmt::format("{} - {}", to_text(std::ranges::min(ranges, {}, &Range::first).first),
                       to_text(std::ranges::max(ranges, {}, &Range::last).last));
  });
}

void disconnect_from_nat(Director& director) {
  Translation{director}.remove();
}

}  // namespace tutti::vcloud
