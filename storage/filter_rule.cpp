#include "storage/filter_rule.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/text.hpp"

namespace tutti {
namespace {

using enum FilterRule::Operator;

constexpr std::size_t max_rules = 100;
constexpr auto operator_names = std::to_array<std::string_view>(
    {"any_of", "not_any_of", "is_not", "is_null", "is_not_null", "contains", "not_contains",
     "starts_with", "ends_with", "is_not_empty", "contains"});

FilterRule::Operator read_operator(const Value& rule, FilterRule::Type type) {
  const auto allowed = type == FilterRule::Type::label
                           ? std::vector{any_of, not_any_of, is_not, is_null, is_not_null}
                           : std::vector{any_of,       not_any_of,  FilterRule::Operator::contains,
                                         not_contains, starts_with, ends_with,
                                         is_not_empty};
  Strings names;
  for (const FilterRule::Operator test : allowed) {
    names.emplace_back(operator_names.at(static_cast<std::size_t>(test)));
    if (rule["operator"] == names.back()) return test;
  }
  throw InvalidFilterRule{rule, "its 'operator' must be one of " + join(names, ", ")};
}

FilterRule read_rule(const Value& written) {
  const auto require = [&](bool holds, const char* reason) {
    if (!holds) throw InvalidFilterRule{written, reason};
  };
  require(written.is_map() && written.as_map().size() == 4,
          "it must have exactly 'key', 'values', 'operator' and 'type'");
  require(written["type"] == "label" || written["type"] == "attribute",
          "its 'type' must be label or attribute");
  require(written["key"].is_string() && written["key"].truthy(), "its 'key' must be a name");
  const Value& values = written["values"];
  require(values.is_list() && std::ranges::all_of(values.as_list(), &Value::is_string),
          "its 'values' must be a list of strings");

  FilterRule rule{.key = written["key"].as_string(), .values = values.as_strings()};
  if (written["type"] == "label") {
    rule.type = FilterRule::Type::label;
    rule.key = ascii_lower(rule.key);
  }
  rule.test = read_operator(written, rule.type);
  if (rule.test == is_null || rule.test == is_not_null || rule.test == is_not_empty) {
    require(rule.values.empty(), "its 'values' must be empty for this operator");
  } else {
    require(!rule.values.empty(), "its 'values' must not be empty for this operator");
  }
  return rule;
}

}  // namespace

InvalidFilterRule::InvalidFilterRule(const Value& rule, const std::string& reason)
    : Error{Kind::invalid,
            fmt::format("{:.300} in 'filter_rules' is not valid: {}", to_json(rule), reason),
            "invalid_filter_rule"},
      details_{{"err_filter_rule", rule}, {"err_reason", reason}} {}

FilterRules read_filter_rules(const List& rules) {
  if (rules.size() > max_rules) {
    throw invalid(fmt::format("'filter_rules' takes at most {} rules", max_rules));
  }
  FilterRules read;
  for (const Value& written : rules) {
    FilterRule rule = read_rule(written);
    if (std::ranges::find(read, rule) == read.end()) read.push_back(std::move(rule));
  }
  return read;
}

Value to_value(const FilterRule& rule) {
  return Map{{"key", rule.key},
             {"values", rule.values},
             {"operator", operator_names.at(static_cast<std::size_t>(rule.test))},
             {"type", rule.type == FilterRule::Type::label ? "label" : "attribute"}};
}

}  // namespace tutti
