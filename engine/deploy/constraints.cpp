#include "engine/deploy/constraints.hpp"

#include <algorithm>
#include <compare>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "engine/deploy/pattern.hpp"
#include "engine/functions/call.hpp"
#include "engine/functions/choices.hpp"
#include "engine/reading/limits.hpp"

namespace tutti {
namespace {

/// As in Python, a boolean is a number. Anything else is unordered, so it fails every comparison.
std::partial_ordering compare(const Value& left, const Value& right) {
  if (left.is_bool()) return compare(left.as_bool() ? 1 : 0, right);
  if (right.is_bool()) return compare(left, right.as_bool() ? 1 : 0);
  if (left.is_integer() && right.is_integer()) return left.as_integer() <=> right.as_integer();
  if (left.is_number() && right.is_number()) return left.as_number() <=> right.as_number();
  return std::partial_ordering::unordered;
}

Value length_of(const Value& value) {
  if (value.is_string()) return count_code_points(value.as_string());
  if (value.is_list()) return value.as_list().size();
  return value.is_map() ? Value{value.as_map().size()} : Value{};
}

/// A constraint with its argument prepared, since it may be asked of each item of a long list.
using Test = std::function<bool(const Value&)>;

template <bool (*accepts)(std::partial_ordering)>
Test value_is(const Value& bound) {
  return [&bound](const Value& value) { return accepts(compare(value, bound)); };
}

template <bool (*accepts)(std::partial_ordering)>
Test length_is(const Value& bound) {
  return [&bound](const Value& value) { return accepts(compare(length_of(value), bound)); };
}

Test is_in_range(const Value& range) {
  return [&bounds = range.as_list()](const Value& value) {
    return std::is_gteq(compare(value, bounds[0])) && std::is_lteq(compare(value, bounds[1]));
  };
}

Test is_listed(const Value& listed) {
  return [&listed, index = Choices{listed.as_list()}](const Value& value) {
    return index.contains(value) ||
           std::ranges::any_of(listed.as_list(), value_is<std::is_eq>(value));
  };
}

Test matches(const Value& text) {
  return [pattern = std::make_shared<Pattern>(text.as_string())](const Value& value) {
    return value.is_string() && pattern->matches(value.as_string());
  };
}

struct ArgumentKind {
  std::string_view description;
  bool (*fits)(const Value&);
};

constexpr ArgumentKind a_number{"a number", [](const Value& value) { return value.is_number(); }};
constexpr ArgumentKind a_string{"a string", [](const Value& value) { return value.is_string(); }};
constexpr ArgumentKind a_list{"a list", [](const Value& value) { return value.is_list(); }};
constexpr ArgumentKind a_map{"a map", [](const Value& value) { return value.is_map(); }};
constexpr ArgumentKind a_range{
    "a list of two numbers", [](const Value& value) {
      const auto is_bound = [](const Value& bound) { return bound.is_number(); };
      return value.is_list() && value.as_list().size() == 2 &&
             std::all_of(value.as_list().begin(), value.as_list().end(), is_bound);
    }};

struct Operator {
  ArgumentKind argument;
  /// Nothing for those that only the manager can judge.
  Test (*test_for)(const Value& argument) = nullptr;
  std::string_view demand;  ///< What a value must do, up to the argument.
  bool shows_value = true;  ///< Those that suit passwords do not.
};

const OrderedMap<Operator>& operators() {
  static const OrderedMap<Operator> table{
      {"equal", {a_number, value_is<std::is_eq>, "equal"}},
      {"greater_than", {a_number, value_is<std::is_gt>, "be greater than"}},
      {"greater_or_equal", {a_number, value_is<std::is_gteq>, "be at least"}},
      {"less_than", {a_number, value_is<std::is_lt>, "be less than"}},
      {"less_or_equal", {a_number, value_is<std::is_lteq>, "be at most"}},
      {"in_range", {a_range, is_in_range, "be in the range"}},
      {"valid_values", {a_list, is_listed, "be one of"}},
      {"length", {a_number, length_is<std::is_eq>, "have a length of", false}},
      {"min_length", {a_number, length_is<std::is_gteq>, "have a length of at least", false}},
      {"max_length", {a_number, length_is<std::is_lteq>, "have a length of at most", false}},
      {"pattern", {a_string, matches, "be a string that matches", false}},
      {"filter_id", {a_string}},
      {"labels", {a_list}},
      {"tenants", {a_list}},
      {"name_pattern", {a_map}},
      {"deployment_id", {a_string}},
  };
  return table;
}

bool applies_to_items(const Parameter& parameter) {
  return parameter.type == "list" && !parameter.item_type.empty();
}

const std::string& constrained_type(const Parameter& parameter) {
  return applies_to_items(parameter) ? parameter.item_type : parameter.type;
}

std::optional<Problem> check_declaration(const Constraint& constraint) {
  const Operator* known = operators().find(constraint.name);
  if (known == nullptr) {
    return Problem{{},
                   fmt::format("unknown constraint '{}'", constraint.name),
                   did_you_mean(constraint.name, operators().keys())};
  }
  if (is_call(constraint.argument)) return std::nullopt;
  if (!known->argument.fits(constraint.argument)) {
    return Problem{
        {},
        fmt::format("constraint '{}' takes {}", constraint.name, known->argument.description),
        constraint.name == "equal" ? "use valid_values for anything else" : ""};
  }
  try {
    if (constraint.name == "pattern") const Pattern compiled{constraint.argument.as_string()};
  } catch (const Error& error) {
    return Problem{{}, fmt::format("bad pattern: {}", error.what())};
  }
  return std::nullopt;
}

std::string shown(const Value& value) {
  constexpr std::size_t longest = 200;
  std::string text = value.is_string() ? fmt::format("'{}'", value.as_string())
                                       : to_json(value, JsonStyle::python);
  if (text.size() <= longest) return text;
  const std::size_t cut = value.is_list() ? text.rfind(", ", longest) : std::string::npos;
  if (cut == std::string::npos) return std::string{describe(value.kind())} + " too long to show";
  return fmt::format("{}, ...] ({} in all)", text.substr(0, cut), value.as_list().size());
}

Problem violation(const Value& value, const Constraint& constraint, bool hidden,
                  std::string_view subject) {
  const Operator& broken = operators().at(constraint.name);
  Problem problem{
      .message = fmt::format("{} must {} {}", subject, broken.demand, shown(constraint.argument))};
  if (!constraint.error_message.empty()) {
    problem.message = fmt::format("{} is invalid: {}", subject, constraint.error_message);
  } else if (broken.shows_value && !hidden) {
    problem.message += ", but is " + shown(value);
  }
  if (constraint.name == "valid_values" && value.is_string() && !hidden) {
    Strings choices;
    for (const Value& choice : constraint.argument.as_list()) {
      if (choice.is_string()) choices.push_back(choice.as_string());
    }
    problem.hint = did_you_mean(value.as_string(), choices);
  }
  return problem;
}

using Tests = std::vector<std::pair<const Constraint*, Test>>;

Tests tests_of(const Parameter& parameter) {
  Tests tests;
  for (const Constraint& constraint : parameter.constraints) {
    if (check_declaration(constraint) || contains_call(constraint.argument)) continue;
    if (const auto test_for = operators().at(constraint.name).test_for)
      tests.emplace_back(&constraint, test_for(constraint.argument));
  }
  return tests;
}

Problems violations_of(const Value& value, const Tests& tests, bool hidden,
                       std::string_view subject) {
  if (is_call(value)) {
    return {
        {.message = fmt::format("{} has constraints, so it cannot be a function call", subject)}};
  }
  Problems problems;
  for (const auto& [constraint, holds] : tests) {
    if (!holds(value)) problems.push_back(violation(value, *constraint, hidden, subject));
  }
  return problems;
}

}  // namespace

Problems check_constraints(const Parameter& parameter) {
  Problems problems;
  for (std::size_t position = 0; position < parameter.constraints.size(); ++position) {
    const Constraint& constraint = parameter.constraints[position];
    if (auto problem = check_declaration(constraint)) {
      problem->path = {position};
      problems.push_back(std::move(*problem));
    } else if (operators().at(constraint.name).test_for == nullptr &&
               !is_manager_type(constrained_type(parameter))) {
      problems.push_back({{position},
                          fmt::format("constraint '{}' has no effect here", constraint.name),
                          "it is for types that name a manager's object, such as deployment_id",
                          Severity::warning});
    }
  }
  return problems;
}

Problems find_violations(const Value& value, const Parameter& parameter, std::string_view subject) {
  if (parameter.constraints.empty()) return {};
  const Tests tests = tests_of(parameter);
  if (!applies_to_items(parameter) || !value.is_list())
    return violations_of(value, tests, parameter.hidden, subject);
  Problems problems;
  std::size_t position = 0;
  for (const Value& item : value.as_list()) {
    if (problems.size() > reading::max_diagnostics) break;  // Each costs a search for a hint.
    for (Problem& problem : violations_of(item, tests, parameter.hidden,
                                          fmt::format("{}, at [{}],", subject, position))) {
      problem.path = {position};
      problems.push_back(std::move(problem));
    }
    ++position;
  }
  return problems;
}

Problems check_value(const Value& value, const Parameter& parameter,
                     const OrderedMap<Parameters>& data_types, std::string_view subject) {
  Value completed = value;
  const Problems problems = conform(completed, parameter, data_types, subject);
  return problems.empty() ? find_violations(completed, parameter, subject) : problems;
}

}  // namespace tutti
