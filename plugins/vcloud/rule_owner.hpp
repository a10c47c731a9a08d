#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "plugins/vcloud/gateway.hpp"

namespace tutti::vcloud {

/// Tells the rules that one relationship put on a gateway by a mark in their descriptions.
class RuleOwner {
 public:
  RuleOwner(Director& director, std::string_view kind);

  [[nodiscard]] const std::string& mark() const { return mark_; }
  [[nodiscard]] bool owns(std::string_view description) const;
  /// Whether it is a rule of any relationship to the same target; or of the same deployment.
  [[nodiscard]] bool shares_target(std::string_view description) const;
  [[nodiscard]] bool shares_deployment(std::string_view description) const;

  /// To be called before adding rules, so that `remove` knows where to look.
  void note_gateway(const std::string& name);
  /// Edits the noted gateway, if there is one.
  void remove(const std::function<bool(const Gateway&)>& edit);

 private:
  Director& director_;
  Node source_;
  std::string deployment_mark_;
  std::string target_mark_;
  std::string mark_;
};

}  // namespace tutti::vcloud
