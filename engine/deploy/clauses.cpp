#include "engine/deploy/clauses.hpp"

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/text.hpp"
#include "engine/deploy/pattern.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/functions/tosca/functions.hpp"
#include "engine/functions/tosca/scalars.hpp"
#include "engine/model/tosca.hpp"

namespace tutti {
namespace {

/// Replaces each call that reads the model by its result, or by one that stays unknown.
void put_results(Value& value, const CallReader& read) {
  if (const auto call = as_call(value); call && !is_pure_tosca_function(call->name)) {
    value = read(*call).value_or(tosca_literal({}));
  } else if (value.is_list()) {
    for (Value& item : value.as_list()) put_results(item, read);
  } else if (value.is_map()) {
    for (auto& entry : value.as_map()) put_results(entry.second, read);
  }
}

Value with_results(Value clause, const CallReader& read) {
  put_results(clause, read);
  return clause;
}

std::optional<bool> verdict_of(const Value& result) {
  if (is_call(result)) return std::nullopt;
  if (result.is_bool()) return result.as_bool();
  throw invalid(fmt::format("a condition must be true or false, not {}", describe(result.kind())));
}

std::string shown(const Value& value) {
  return value.is_string() ? fmt::format("'{}'", value.as_string()) : clause_text(value);
}

/// In words, for a clause that holds `$value` or its length against one argument.
std::string demand_of(const Value& clause, const Value& value) {
  struct Words {
    std::string_view of_value;
    std::string_view of_length;
  };
  static const OrderedMap<Words> demands{
      {"equal", {"equal", "have a length of"}},
      {"greater_than", {"be greater than", "have a length above"}},
      {"greater_or_equal", {"be at least", "have a length of at least"}},
      {"less_than", {"be less than", "have a length below"}},
      {"less_or_equal", {"be at most", "have a length of at most"}},
      {"in_range", {"be in the range", "have a length in the range"}},
      {"valid_values", {"be one of", "have a length among"}}};
  const auto call = as_call(clause);
  if (call && call->arguments.is_list() && call->arguments.as_list().size() == 2) {
    const std::string_view name = call->function.shown_name();
    const Value& argument = call->arguments.as_list().back();
    const Value itself = tosca_call("value");
    const Words* words = demands.find(name);
    // Patterns and lengths are what passwords are held to, so those show no value.
    if (call->subject() == itself && (name == "matches" || name == "pattern")) {
      return "match " + shown(argument);
    }
    if (words != nullptr && call->subject() == itself) {
      return fmt::format("{} {}, but is {}", words->of_value, shown(argument), shown(value));
    }
    if (words != nullptr && call->subject() == tosca_call("length", itself)) {
      return fmt::format("{} {}", words->of_length, shown(argument));
    }
  }
  return "satisfy " + clause_text(clause);
}

/// The arguments that a call holds `$value` itself against.
List bounds_in(const Call& call) {
  const std::string_view name = call.function.shown_name();
  if (call.subject() != tosca_call("value") || call.arguments.as_list().size() != 2) return {};
  const Value& argument = call.arguments.as_list().back();
  if (name == "in_range" && argument.is_list()) return argument.as_list();
  const bool orders = name.starts_with("greater_") || name.starts_with("less_");
  return orders ? List{argument} : List{};
}

std::optional<std::string> fault_of(const Call& call, const ValueSchema& schema, const Plan& plan) {
  if (const auto problem = check_arguments(call.function, call.arguments, true)) {
    return fmt::format("{}: {}", call.function.shown_name(), problem->message);
  }
  if (!call.arguments.is_list() || call.arguments.as_list().empty()) return std::nullopt;
  const std::string_view name = call.function.shown_name();
  const Value& last = call.arguments.as_list().back();
  if (name == "in_range" && last.is_list() && last.as_list().size() != 2) {
    return "in_range takes a list of two bounds";
  }
  if ((name == "matches" || name == "pattern") && last.is_string()) {
    try {
      const Pattern compiled{last.as_string()};
    } catch (const Error& error) {
      return fmt::format("bad pattern: {}", error.what());
    }
  }
  const ValueType* type = find_value_type(schema.type, plan);
  const std::string& base = type != nullptr ? type->base.type : schema.type;
  for (const Value& bound : bounds_in(call)) {
    if (is_call(bound) || bound == Value{"UNBOUNDED"}) continue;
    bool fits = true;
    if (base == "integer" || base == "float" || base == "range") fits = bound.is_number();
    if (base == "version") fits = read_version(key_text(bound), false).has_value();
    if (base == "timestamp") fits = read_timestamp(key_text(bound), false).has_value();
    if (base == "scalar" && type != nullptr) fits = read_scalar(bound, *type, plan).has_value();
    if (!fits) {
      return fmt::format("{}: the bound {} is not of type {}", name, clause_text(bound),
                         schema.type);
    }
  }
  return std::nullopt;
}

}  // namespace

Problems check_validations(const ValueSchema& schema, const Plan& plan) {
  Problems problems;
  for (std::size_t position = 0; position < schema.validations.size(); ++position) {
    for_each_call(schema.validations[position], [&](const Call& call) {
      if (auto fault = fault_of(call, schema, plan)) {
        problems.push_back({{position}, std::move(*fault)});
      }
    });
  }
  return problems;
}

const List* choices_in(const Value& clause) {
  static const Value itself = tosca_call("value");
  const Value& arguments = clause["tosca.valid_values"];
  if (!arguments.is_list() || arguments.as_list().size() != 2) return nullptr;
  const Value& choices = arguments.as_list().back();
  return arguments.as_list().front() == itself && choices.is_list() ? &choices.as_list() : nullptr;
}

std::optional<bool> judge_clause(const Value& clause, const Plan& plan, const CallReader& read) {
  return verdict_of(Evaluator{plan}.evaluate(with_results(clause, read), {}));
}

std::optional<std::string> find_breach(const Value& clause, const Value& value,
                                       const std::string& type, const Plan& plan) {
  if (const auto call = as_call(clause);
      call && call->name == "tosca.and" && call->arguments.is_list()) {
    for (const Value& part : call->arguments.as_list()) {
      if (auto breach = find_breach(part, value, type, plan)) return breach;
    }
    return std::nullopt;
  }
  const CallReader bound_inputs = [&](const Call& call) -> std::optional<Value> {
    const bool is_bound = call.name == "tosca.get_input" && call.subject().is_string() &&
                          plan.input_values.contains(call.subject().as_string());
    if (!is_bound) return std::nullopt;
    return Evaluator{plan}.evaluate(tosca_call("get_input", call.arguments), {});
  };
  try {
    const Value known = with_results(clause, bound_inputs);
    const Value result = Evaluator{plan}.evaluate(known, {.value = &value, .value_type = type});
    if (verdict_of(result).value_or(true)) return std::nullopt;
    return "must " + demand_of(known, value);
  } catch (const Error& error) {
    return fmt::format("cannot be validated: {}", error.what());
  }
}

bool passes_filter(Evaluator& evaluator, const Parties& link) {
  const Value& filter = link.relationship->filter;
  if (filter.is_null()) return true;
  return verdict_of(evaluator.evaluate(filter, link)).value_or(true);
}

std::string clause_text(const Value& clause) {
  constexpr std::size_t longest = 200;
  std::string text = to_json(clause, JsonStyle::python);
  text = replace_all(replace_all(text, R"({"tosca.value": []})", "$value"), "{\"tosca.", "{\"$");
  if (text.size() > longest) text.replace(longest, std::string::npos, "...");
  return text;
}

}  // namespace tutti
