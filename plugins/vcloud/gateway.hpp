#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plugins/vcloud/director.hpp"

namespace tutti::vcloud {

struct NatRule {
  std::string description;
  bool inbound = false;  ///< DNAT; otherwise SNAT.
  std::string public_ip;
  std::string private_ip;
  std::string protocol = "any";
  std::string public_port = "any";
  std::string private_port = "any";
  Xml element;
};

/// An edge gateway's document. Edits leave all else in it as it was, known to us or not.
class Gateway {
 public:
  explicit Gateway(Xml document) : document_{std::move(document)} {}

  [[nodiscard]] std::string name() const { return document_.attribute("name"); }
  [[nodiscard]] std::string href() const { return document_.attribute("href"); }
  [[nodiscard]] bool routes(const std::string& network) const;
  /// The first public address that is in no NAT rule.
  [[nodiscard]] std::optional<Address> free_address() const;

  /// All the services; `place` adds one.
  [[nodiscard]] Xml services() const;
  [[nodiscard]] std::vector<Xml> dhcp_pools(const std::string& network) const;

  [[nodiscard]] std::vector<NatRule> nat_rules() const;
  /// The last rule, or the one before `next`.
  void add_nat_rule(const NatRule& rule, const Xml& next = {}) const;

 private:
  [[nodiscard]] std::vector<Xml> interfaces(std::string_view type) const;
  [[nodiscard]] Xml uplink_for(const std::string& address) const;

  Xml document_;
};

/// The ranges under an element that has `IpRanges`.
[[nodiscard]] std::vector<Range> ip_ranges(const Xml& parent);

/// `edge_gateway` of `fields`, else that of the configuration.
[[nodiscard]] std::string gateway_name(Director& director, const Fields& fields);

/// Throws Error if there is none of that name, or if it is one that we cannot edit.
[[nodiscard]] Gateway checked_gateway(Director& director, const std::string& name);

/// The one that routes `network`, if the user may see it.
[[nodiscard]] std::optional<Gateway> gateway_of(Director& director, const std::string& network);

/// Lets `edit` change the services, and stores them, until it finds nothing more to change and
/// returns false. It has the gateway to itself among all of this manager's deployments. `purpose`,
/// such as "add NAT rules", is unique in the operation.
void edit_gateway(Director& director, const std::string& name, std::string_view purpose,
                  const std::function<bool(const Gateway&)>& edit);

/// Switches `service` on if it has no `entry` yet. Doing so otherwise would wake others' entries,
/// so then there is only a warning.
void switch_on(Director& director, const Gateway& gateway, const char* service, const char* entry);

}  // namespace tutti::vcloud
