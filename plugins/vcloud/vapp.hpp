#pragma once

#include <string>
#include <vector>

#include "plugins/vcloud/entity.hpp"

namespace tutti::vcloud {

/// What a Server is in vCloud: a vApp, of which we tend the first VM.
class VApp final : public Entity {
 public:
  VApp(Director& director, Node server);

  /// Director::change for the vApp, once it is idle.
  void change(const std::string& verb,
              const std::function<std::optional<Request>(const Xml& vapp)>& prepare);

  void power_on();
  void power_off();

  /// Waits until every connected NIC has an address.
  [[nodiscard]] std::vector<Nic> await_addresses();
  /// With its address. Where that comes by DHCP, the server is switched on to get it.
  [[nodiscard]] Nic primary_nic();

  /// Throws Error for what would fail the nodes that the server is connected to on a gateway.
  void check_gateway_nodes();

 private:
  [[nodiscard]] std::string wanted_name() override;
  [[nodiscard]] References listed() override;
  [[nodiscard]] Request creation(const std::string& description) override;
  void check_settings() override;
  [[nodiscard]] Request deletion(const Xml& vapp) override;
  [[nodiscard]] std::string find_template();
};

[[nodiscard]] Xml first_vm(const Xml& vapp);
[[nodiscard]] bool is_on(const Xml& vapp);

struct Hardware {
  std::optional<std::uint32_t> memory;  ///< In MB.
  std::optional<std::uint32_t> cpu;

  explicit Hardware(const Node& server);
};

}  // namespace tutti::vcloud
