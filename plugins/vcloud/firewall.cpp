#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/vcloud/gateway.hpp"
#include "plugins/vcloud/operations.hpp"
#include "plugins/vcloud/rule_owner.hpp"
#include "plugins/vcloud/vapp.hpp"

namespace tutti::vcloud {
namespace {

/// One end of a rule.
struct Peer {
  std::string addresses;
  std::string ports;

  Peer(const Fields& rule, const std::string& key)
      : addresses{ascii_lower(rule.text(key, "external"))}, ports{rule.text(key + "_port", "any")} {
    if (!contains(Strings{"any", "internal", "external", "host"}, addresses) &&
        !parse_addresses(addresses)) {
      rule.expect(key, "an address, a range, a CIDR block, any, internal, external or host");
    }
    if (!parse_ports(ports)) rule.expect(key + "_port", "from 1 to 65535, a range, or any");
    if (addresses == "any") addresses = "Any";
    if (parse_ports(ports) == all_ports) ports = "Any";
  }

  void write(const Xml& rule, const std::string& side, const std::string& host) const {
    rule.add_text(side + "PortRange", ports);
    rule.add_text(side + "Ip", addresses == "host" ? host : addresses);
  }
};

struct FirewallRule {
  std::string description;
  bool allows;
  std::string protocol;
  Peer destination;
  Peer source;
  bool logged;

  explicit FirewallRule(const Fields& rule)
      : description{trim(rule.text("description"))},
        allows{rule.choice("action", "allow", {"allow", "deny", "drop"}) == "allow"},
        protocol{rule.choice("protocol", "any", {"tcp", "udp", "tcpudp", "icmp", "any"})},
        destination{rule, "destination"},
        source{rule, "source"},
        logged{rule.flag("log_traffic")} {}

  [[nodiscard]] bool names_host() const {
    return source.addresses == "host" || destination.addresses == "host";
  }

  void write(const Xml& rule, const std::string& mark, const std::string& host) const {
    rule.add_text("IsEnabled", "true");
    rule.add_text("Description", description.empty() ? mark : description + " " + mark);
    rule.add_text("Policy", allows ? "allow" : "drop");
    const Xml protocols = rule.add("Protocols");
    for (const char* name : {"Tcp", "Udp", "Icmp", "Any"}) {
      if (contains(protocol, ascii_lower(name))) protocols.add_text(name, "true");
    }
    if (protocol == "icmp") rule.add_text("IcmpSubType", "any");
    destination.write(rule, "Destination", host);
    source.write(rule, "Source", host);
    rule.add_text("EnableLogging", logged ? "true" : "false");
  }
};

std::vector<FirewallRule> rules_of(const Node& group) {
  std::vector<FirewallRule> rules;
  for (const Fields& rule : group.properties.items("rules")) rules.emplace_back(rule);
  if (rules.empty()) group.properties.refuse("rules", "must list at least one rule");
  return rules;
}

/// Switching it on is not ours to do: that would cut off whatever no rule allows.
Xml enabled_firewall(const Gateway& gateway) {
  Xml service = gateway.services()["FirewallService"];
  if (service["IsEnabled"].text() != "true") {
    cloud::refuse(fmt::format(
        "the firewall of the edge gateway '{}' is switched off, so rules would have no effect",
        gateway.name()));
  }
  return service;
}

std::vector<Xml> owned_rules(const Gateway& gateway, const RuleOwner& owner) {
  std::vector<Xml> rules = gateway.services().all("FirewallService/FirewallRule");
  std::erase_if(rules, [&](const Xml& rule) { return !owner.owns(rule["Description"].text()); });
  return rules;
}

}  // namespace

void check_firewall_settings(Director& director, const Node& group) {
  std::ignore = rules_of(group);
  const std::string name = gateway_name(director, group.properties["security_group"]);
  enabled_firewall(checked_gateway(director, name));
}

void validate_security_group(Director& director) {
  check_firewall_settings(director, Node::self(director.attempt));
}

void add_firewall_rules(Director& director) {
  const Node group = Node::target(director.attempt);
  const std::vector<FirewallRule> rules = rules_of(group);
  std::string host;
  if (std::ranges::any_of(rules, &FirewallRule::names_host)) {
    host = VApp{director, Node::source(director.attempt)}.primary_nic().address;
  }
  RuleOwner owner{director, "firewall"};
  const std::string name = gateway_name(director, group.properties["security_group"]);
  edit_gateway(director, name, "add firewall rules", [&](const Gateway& gateway) {
    if (!owned_rules(gateway, owner).empty()) return false;
    const Xml service = enabled_firewall(gateway);
    for (const FirewallRule& rule : rules)
      rule.write(service.add("FirewallRule"), owner.mark(), host);
    owner.note_gateway(name);
    return true;
  });
}

void remove_firewall_rules(Director& director) {
  RuleOwner owner{director, "firewall"};
  owner.remove([&](const Gateway& gateway) {
    const std::vector<Xml> rules = owned_rules(gateway, owner);
    for (const Xml& rule : rules) rule.remove();
    return !rules.empty();
  });
}

}  // namespace tutti::vcloud
