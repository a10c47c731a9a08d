#include "plugins/vcloud/gateway.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/text.hpp"

namespace tutti::vcloud {
namespace {

constexpr std::uint32_t first_rule_id = 65537;
constexpr int most_edits = 4;
constexpr const char* configure_services = "edgeGateway:configureServices";

std::string or_any(const Xml& element) {
  return element.text().empty() ? "any" : ascii_lower(element.text());
}

Xml record_of(Director& director, const std::string& name) {
  const std::vector<Xml> records = director.records(link(director.vdc(), "edgeGateways"));
  const std::string place = fmt::format("the VDC '{}'", director.vdc_reference().name);
  const std::string href = named(references(records), name, "edge gateway", place).href;
  return *std::ranges::find(records, href, [](const Xml& each) { return each.attribute("href"); });
}

bool is_nsx_t(Director& director, const std::string& href) {
  if (director.session().api_version() < 3400) return false;
  const Answer answer = director.session().send(
      {.href = "/cloudapi/1.0.0/edgeGateways/urn:vcloud:gateway:" + id_of(href)});
  if (!answer.ok() || !trim(answer.body).starts_with('{')) return false;
  const Value type = parse_json(answer.body)["gatewayBacking"]["gatewayType"];
  return type.is_string() && type.as_string().starts_with("NSXT");
}

}  // namespace

std::vector<Range> ip_ranges(const Xml& parent) {
  std::vector<Range> ranges;
  for (const Xml& range : parent.all("IpRanges/IpRange")) {
    const auto both =
        parse_addresses(range["StartAddress"].text() + "-" + range["EndAddress"].text());
    if (both) ranges.push_back(*both);
  }
  return ranges;
}

std::vector<Xml> Gateway::interfaces(std::string_view type) const {
  std::vector<Xml> found = document_.all("Configuration/GatewayInterfaces/GatewayInterface");
  const bool uplinks = type == "uplink";
  std::erase_if(found, [uplinks](const Xml& each) {
    return (ascii_lower(each["InterfaceType"].text()) == "uplink") != uplinks;
  });
  std::stable_partition(found.begin(), found.end(), [](const Xml& each) {
    return each["UseForDefaultRoute"].text() == "true";
  });
  return found;
}

bool Gateway::routes(const std::string& network) const {
  return std::ranges::any_of(interfaces("internal"), [&](const Xml& each) {
    return each["Network"].attribute("name") == network || each["Name"].text() == network;
  });
}

std::optional<Address> Gateway::free_address() const {
  std::vector<Range> used;
  for (const NatRule& rule : nat_rules()) {
    if (const auto range = parse_addresses(rule.public_ip)) used.push_back(*range);
  }
  std::ranges::sort(used, {}, &Range::first);
  for (const Xml& uplink : interfaces("uplink")) {
    for (const Xml& subnet : uplink.all("SubnetParticipation")) {
      for (const Range& range : ip_ranges(subnet)) {
        std::uint64_t address = range.first;
        for (const Range& taken : used) {
          if (taken.first <= address && address <= taken.last) address = taken.last + 1ULL;
        }
        if (address <= range.last) return static_cast<Address>(address);
      }
    }
  }
  return std::nullopt;
}

Xml Gateway::uplink_for(const std::string& address) const {
  const std::vector<Xml> uplinks = interfaces("uplink");
  if (uplinks.empty()) cloud::refuse(fmt::format("the edge gateway '{}' has no uplink", name()));
  const Address wanted = parse_address(address).value_or(0);
  for (const Xml& uplink : uplinks) {
    for (const Xml& subnet : uplink.all("SubnetParticipation")) {
      for (const Range& range : ip_ranges(subnet)) {
        if (range.contains(wanted)) return uplink["Network"];
      }
    }
  }
  return uplinks.front()["Network"];
}

Xml Gateway::services() const {
  return document_.place("Configuration").place("EdgeGatewayServiceConfiguration");
}

std::vector<Xml> Gateway::dhcp_pools(const std::string& network) const {
  std::vector<Xml> pools = services().all("GatewayDhcpService/Pool");
  std::erase_if(pools,
                [&](const Xml& pool) { return pool["Network"].attribute("name") != network; });
  return pools;
}

std::vector<NatRule> Gateway::nat_rules() const {
  std::vector<NatRule> rules;
  for (const Xml& element : services().all("NatService/NatRule")) {
    const bool inbound = ascii_lower(element["RuleType"].text()) == "dnat";
    const Xml body = element["GatewayNatRule"];
    rules.push_back({.description = element["Description"].text(),
                     .inbound = inbound,
                     .public_ip = body[inbound ? "OriginalIp" : "TranslatedIp"].text(),
                     .private_ip = body[inbound ? "TranslatedIp" : "OriginalIp"].text(),
                     .protocol = or_any(body["Protocol"]),
                     .public_port = or_any(body["OriginalPort"]),
                     .private_port = or_any(body["TranslatedPort"]),
                     .element = element});
  }
  return rules;
}

void Gateway::add_nat_rule(const NatRule& rule, const Xml& next) const {
  const Xml service = services().place("NatService");
  std::uint32_t id = first_rule_id;
  for (const Xml& other : service.all("NatRule/Id")) {
    id = std::max(id, parse_number(other.text()).value_or(0) + 1);
  }
  const Xml element = service.add("NatRule", next ? next : service["ExternalIp"]);
  element.add_text("Description", rule.description);
  element.add_text("RuleType", rule.inbound ? "DNAT" : "SNAT");
  element.add_text("IsEnabled", "true");
  element.add_text("Id", std::to_string(id));

  const Xml body = element.add("GatewayNatRule");
  const Xml uplink = uplink_for(rule.public_ip);
  const Xml interface = body.add("Interface");
  for (const char* key : {"href", "name", "type"})
    interface.set_attribute(key, uplink.attribute(key));
  if (!rule.inbound) {
    body.add_text("OriginalIp", rule.private_ip);
    body.add_text("TranslatedIp", rule.public_ip);
    return;
  }
  body.add_text("OriginalIp", rule.public_ip);
  body.add_text("OriginalPort", rule.public_port);
  body.add_text("TranslatedIp", rule.private_ip);
  body.add_text("TranslatedPort", rule.private_port);
  body.add_text("Protocol", rule.protocol);
  if (rule.protocol == "icmp") body.add_text("IcmpSubType", "any");
}

std::string gateway_name(Director& director, const Fields& fields) {
  std::string name = fields.text("edge_gateway", director.session().config().text("edge_gateway"));
  if (name.empty()) fields.refuse("edge_gateway", "is required, there or in vcloud_config");
  return name;
}

Gateway checked_gateway(Director& director, const std::string& name) {
  const std::string href = record_of(director, name).attribute("href");
  if (is_nsx_t(director, href)) {
    cloud::refuse(fmt::format(
        "the edge gateway '{}' is backed by NSX-T, and Tutti makes networks, NAT and firewall "
        "rules "
        "only on NSX-V gateways; servers and volumes work on networks that exist already",
        name));
  }
  const Xml document = director.get(href);
  if (!is_busy(document)) std::ignore = link(document, configure_services);
  return Gateway{document};
}

std::optional<Gateway> gateway_of(Director& director, const std::string& network) {
  const std::string list = find_link(director.vdc(), "edgeGateways");
  if (list.empty()) return std::nullopt;
  for (const Reference& each : references(director.records(list))) {
    if (is_nsx_t(director, each.href)) continue;
    Gateway gateway{director.session().send({.href = each.href}).document};
    if (gateway.routes(network)) return gateway;
  }
  return std::nullopt;
}

// vCloud takes only the whole configuration, and the last writer wins. The lock spans reading it
// and sending it back, and from then on the gateway is busy until the change shows in what is read.
void edit_gateway(Director& director, const std::string& name, std::string_view purpose,
                  const std::function<bool(const Gateway&)>& edit) {
  cloud::Attempt& attempt = director.attempt;
  std::shared_ptr<void> lock;
  const auto prepare = [&]() -> std::optional<Request> {
    // By name, since VDCs can share a gateway.
    const std::string org = id_of(director.session().org_href());
    if (!lock) lock = attempt.context.lock(fmt::format("vcloud gateway {} {}", org, name));
    const Xml record = record_of(director, name);
    const Xml document = director.get(record.attribute("href"));
    if (record.attribute("isBusy") == "true" || is_busy(document)) {
      attempt.wait_for(fmt::format("its turn at the edge gateway '{}'", name), task_pace);
    }
    const Gateway gateway{document};
    if (!edit(gateway)) return std::nullopt;
    return Request{"POST", link(document, configure_services),
                   "application/vnd.vmware.admin.edgeGatewayServiceConfiguration+xml",
                   gateway.services()};
  };
  const auto step = [&](int round) {
    return fmt::format("{} on the edge gateway '{}'{}", purpose, name,
                       round == 1 ? "" : fmt::format(" (try {})", round));
  };
  for (int round = 1; round <= most_edits; ++round) {
    if (!director.change(step(round), prepare)) return;
  }
  for (int round = 1; round <= most_edits; ++round) attempt.set_note(step(round), nullptr);
  cloud::refuse(
      fmt::format("the edge gateway '{}' lost this change {} times; something else overwrites its "
                  "configuration",
                  name, most_edits));
}

void switch_on(Director& director, const Gateway& gateway, const char* service, const char* entry) {
  const Xml element = gateway.services().place(service);
  if (!element[entry]) {
    (element["IsEnabled"] ? element["IsEnabled"] : element.add("IsEnabled", element["*"]))
        .set_text("true");
  } else if (element["IsEnabled"].text() == "false") {
    director.attempt.context.log(
        LogLevel::warning,
        fmt::format("{} is switched off on the edge gateway '{}'; this takes effect once it is on",
                    service, gateway.name()));
  }
}

}  // namespace tutti::vcloud
