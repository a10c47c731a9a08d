#pragma once

#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/value.hpp"

namespace tutti {

/// A condition on a label or on a field.
struct FilterRule {
  enum class Type { label, attribute };
  enum class Operator {
    any_of,
    not_any_of,  ///< Of a label: it has the key, with some other value.
    is_not,      ///< That, or it lacks the key.
    is_null,
    is_not_null,
    contains,
    not_contains,
    starts_with,  ///< In any case, like the next.
    ends_with,
    is_not_empty,
    contains_in_any_case,  ///< For constraints; no rule can be written with it.
  };

  Type type = Type::attribute;
  std::string key;
  Operator test = Operator::any_of;
  Strings values;

  bool operator==(const FilterRule&) const = default;
};

using FilterRules = std::vector<FilterRule>;

/// Clients read the rule and the reason apart from the message.
class InvalidFilterRule : public Error {
 public:
  InvalidFilterRule(const Value& rule, const std::string& reason);
  [[nodiscard]] const Map& details() const { return details_; }

 private:
  Map details_;
};

/// From and to {type, key, operator, values}. Repeats are dropped.
[[nodiscard]] FilterRules read_filter_rules(const List& rules);
[[nodiscard]] Value to_value(const FilterRule& rule);

}  // namespace tutti
