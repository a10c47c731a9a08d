#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/value.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// One of the places in a plan where a call may stand.
struct Site {
  enum class Kind {
    ordinary,
    relationship_property,
    setting,  ///< Needed to create the deployment: a count, a label, a tag.
  };

  Kind kind = Kind::ordinary;
  Parties parties;
  std::string_view what;  ///< "property"
  std::string_view name;
  std::string_view operation;

  /// "property 'port' of node 'web'"
  [[nodiscard]] std::string describe() const;
};

/// Visits every value that is evaluated for a deployment, properties first.
void for_each_value(const Plan& plan, const std::function<void(const Value&, const Site&)>& visit);
void change_each_value(Plan& plan, const std::function<void(Value&, const Site&)>& change);

/// What the plan's calls of `function` name outright, once each: the secrets of "get_secret", or
/// the deployments of "get_capability".
[[nodiscard]] Strings named_in_calls(const Plan& plan, std::string_view function);

}  // namespace tutti
