#include "engine/deploy/bind.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/constraints.hpp"
#include "engine/deploy/declarations.hpp"
#include "engine/deploy/refusal.hpp"
#include "engine/deploy/requirements.hpp"
#include "engine/deploy/resolve.hpp"
#include "engine/deploy/schema.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/functions/plan_values.hpp"

namespace tutti {
namespace {

constexpr std::string_view bad_parameters = "illegal_execution_parameters_error";

struct NameProblems {
  Problems missing;
  Problems unknown;
};

/// The names that are given but not declared, and the `missing` ones that none of those is a slip
/// of. `noun` is "input" or "parameter".
NameProblems check_names(const Parameters& declared, const Map& given, const Strings& missing,
                         std::string_view noun) {
  constexpr std::size_t most_listed = 20;
  constexpr std::size_t most_searches = 100;
  const Strings names = declared.keys();
  NameProblems problems;
  Strings misspelt;
  for (const auto& entry : given) {
    if (declared.contains(entry.first)) continue;
    const bool search = problems.unknown.size() < most_searches;
    std::string hint;
    if (const std::string* meant = search ? nearest_name(entry.first, names) : nullptr) {
      misspelt.push_back(*meant);
      hint = did_you_mean(entry.first, {*meant});
    } else if (names.size() <= most_listed) {
      hint = names.empty() ? fmt::format("no {} is declared", noun)
                           : fmt::format("the declared ones are: {}", join(names, ", "));
    }
    problems.unknown.push_back({{}, fmt::format("unknown {} '{}'", noun, entry.first), hint});
  }
  for (const std::string& name : missing) {
    if (contains(misspelt, name)) continue;
    const std::string_view description = trim(declared.at(name).description);
    problems.missing.push_back({{},
                                fmt::format("{} '{}' is required, but has no value", noun, name),
                                std::string{description.substr(0, description.find('\n'))}});
  }
  return problems;
}

/// An input's own default or, failing that, the one that its data type's fields add up to.
std::optional<Value> default_of(const Parameter& input, const Plan& plan) {
  if (input.default_value && !input.default_value->is_null()) return input.default_value;
  if (input.schema) return std::nullopt;
  Value fields = Map{};
  if (!conform(fields, input, plan.data_types, "").empty() || !fields.truthy()) return std::nullopt;
  return fields;
}

/// The value with what can be known from `plan` evaluated, or as it is where that fails.
Value evaluated_or_kept(const Value& value, const Plan& plan) {
  try {
    return contains_call(value) ? Evaluator{plan}.evaluate(value, {}) : value;
  } catch (const Error&) {
    return value;
  }
}

/// A constraint's argument may come from another input.
Parameter with_known_constraints(Parameter parameter, const Plan& plan, const std::string& subject,
                                 Refusal& refusal, std::string_view code) {
  for (Constraint& constraint : parameter.constraints) {
    constraint.argument = evaluated_or_kept(constraint.argument, plan);
  }
  for (const Problem& problem : check_constraints(parameter)) {
    if (problem.severity != Severity::error) continue;
    refusal.add(fmt::format("{}: {}", subject, problem.message), problem.hint, code);
  }
  return parameter;
}

void check_objects(const Value& value, const Parameter& input, const std::string& subject,
                   const BindOptions& options, Refusal& refusal) {
  if (input.type == "list" && value.is_list() && is_manager_type(input.item_type)) {
    Parameter item = input;
    item.type = std::exchange(item.item_type, "");
    for (const Value& name : value.as_list()) check_objects(name, item, subject, options, refusal);
  } else if (options.object_exists && is_manager_type(input.type) && !is_call(value) &&
             !options.object_exists(input, value)) {
    refusal.add(
        fmt::format("{} is '{}', but there is no such {}{}", subject, key_text(value), input.type,
                    input.constraints.empty() ? "" : " that meets its constraints"),
        "", "constraint_error");
  }
}

/// Text will do for any type, since a command line or a form has nothing else.
Problems check_given(Value& value, const ValueSchema& schema, const Plan& plan,
                     const std::string& subject) {
  if (value.is_string()) value = value_from_tosca_text(value.as_string(), schema, plan);
  return check_schema(value, schema, plan, subject);
}

enum class IfAbsent { refuse, ignore };

/// Such a constraint would check nothing. Those on a manager's objects are the manager's to judge.
void refuse_unknown_constraints(const Parameter& input, const Plan& plan,
                                const std::string& subject, Refusal& refusal) {
  if (is_manager_type(input.type) || is_manager_type(input.item_type)) return;
  for (const Constraint& constraint : input.constraints) {
    if (!contains_call(constraint.argument)) continue;
    std::string cause = "it calls a function that is not known at deploy";
    try {
      static_cast<void>(Evaluator{plan}.evaluate(constraint.argument, {}));
    } catch (const Error& error) {
      cause = error.what();
    }
    refusal.add(fmt::format("{}: cannot check '{}': {}", subject, constraint.name, cause), "",
                "constraint_error");
  }
}

/// Sets `plan.input_values`.
void take_inputs(Plan& plan, const Map& given, IfAbsent if_absent, const BindOptions& options,
                 Refusal& refusal) {
  Map values;
  Strings missing;
  for (const auto& [name, input] : plan.inputs) {
    const Value* supplied = given.find(name);
    if (auto value = supplied != nullptr ? std::optional{*supplied} : default_of(input, plan)) {
      values.set(name, std::move(*value));
    } else if (!input.required) {
      values.set(name, nullptr);
    } else if (if_absent == IfAbsent::refuse) {
      missing.push_back(name);
    }
  }
  const NameProblems names = check_names(plan.inputs, given, missing, "input");
  refusal.add_all(names.missing, "missing_required_deployment_input_error");
  refusal.add_all(names.unknown, "unknown_deployment_input_error");

  plan.input_values = std::move(values);
  Strings well_typed;
  for (auto& [name, value] : plan.input_values) {
    const Parameter& declared = plan.inputs.at(name);
    if (value.is_null() && !declared.required) continue;
    const std::string subject = fmt::format("input '{}'", name);
    if (declared.schema) {
      refusal.add_all(check_given(value, *declared.schema, plan, subject), "constraint_error");
      continue;
    }
    const Problems mistyped = conform(value, declared, plan.data_types, subject);
    refusal.add_all(mistyped, "deployment_creation_error");
    if (mistyped.empty()) well_typed.push_back(name);
  }
  // Only now, since a constraint may read a default of another input's data type.
  for (const std::string& name : well_typed) {
    const Value& value = plan.input_values.at(name);
    const std::string subject = fmt::format("input '{}'", name);
    const Parameter input =
        with_known_constraints(plan.inputs.at(name), plan, subject, refusal, "constraint_error");
    if (if_absent == IfAbsent::refuse && missing.empty()) {
      refuse_unknown_constraints(input, plan, subject, refusal);
    }
    const Problems violations = find_violations(value, input, subject);
    refusal.add_all(violations, "constraint_error");
    if (violations.empty()) check_objects(value, input, subject, options, refusal);
  }
}

/// Cloudify's clients send every parameter from a command line as text.
Value converted(const Value& value, const std::string& type) {
  const bool scalar = type == "integer" || type == "float" || type == "boolean";
  return scalar && value.is_string() ? value_from_text(value.as_string(), type) : value;
}

}  // namespace

Plan bind_inputs(Plan plan, const Map& inputs, const BindOptions& options) {
  Refusal refusal;
  for (const std::string& obstacle : plan.obstacles) refusal.add(obstacle);
  take_inputs(plan, inputs, IfAbsent::refuse, options, refusal);
  refusal.throw_if_any();

  plan.runtime_only_evaluation = options.runtime_only_evaluation;
  settle_from_inputs(plan);
  check_counts(plan, refusal);
  fulfil_requirements(plan, refusal);
  refusal.throw_if_any();
  resolve_calls(plan, refusal);
  if (refusal.reasons().empty()) check_declared(plan, refusal);
  for (const std::string& secret :
       options.secret_exists ? named_in_calls(plan, "get_secret") : Strings{}) {
    if (options.secret_exists(secret)) continue;
    refusal.add(fmt::format("secret '{}' does not exist", secret),
                fmt::format("create it with: tutti secrets set {}", secret),
                "unknown_deployment_secret_error");
  }
  refusal.throw_if_any();
  return plan;
}

Diagnostics check_inputs(const Plan& plan, const Map& inputs) {
  Plan declarations{.dialect = plan.dialect,
                    .inputs = plan.inputs,
                    .data_types = plan.data_types,
                    .value_types = plan.value_types};
  Refusal refusal;
  take_inputs(declarations, inputs, IfAbsent::ignore, {}, refusal);
  return refusal.reasons();
}

Map bind_parameters(const Plan& plan, const Workflow& workflow, const Map& given,
                    bool allow_custom) {
  Refusal refusal;
  Map values;
  Strings missing;
  for (const auto& [name, declared] : workflow.parameters) {
    const Value* supplied = given.find(name);
    if (supplied != nullptr) {
      Value& value = values.set(name, converted(*supplied, declared.type));
      if (value.is_null() && (!declared.required || declared.default_value == value)) continue;
      const std::string subject = fmt::format("parameter '{}'", name);
      if (declared.schema) {
        refusal.add_all(check_given(value, *declared.schema, plan, subject), bad_parameters);
        continue;
      }
      const Parameter parameter =
          with_known_constraints(declared, plan, subject, refusal, bad_parameters);
      const Problems mistyped = conform(value, parameter, plan.data_types, subject);
      refusal.add_all(mistyped.empty() ? find_violations(value, parameter, subject) : mistyped,
                      bad_parameters);
    } else if (declared.default_value) {
      values.set(name, evaluated_or_kept(*declared.default_value, plan));
    } else if (declared.required) {
      missing.push_back(name);
    }
  }
  const Map none;
  const NameProblems names =
      check_names(workflow.parameters, allow_custom ? none : given, missing, "parameter");
  refusal.add_all(names.missing, bad_parameters);
  refusal.add_all(names.unknown, bad_parameters);
  refusal.throw_if_any();
  for (const auto& [name, value] : given) {
    if (!values.contains(name)) values.set(name, value);
  }
  return values;
}

}  // namespace tutti
