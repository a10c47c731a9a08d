#include "engine/functions/tosca/functions.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/json.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/functions/tosca/bodies.hpp"
#include "engine/model/tosca.hpp"

namespace tutti {
namespace {

using namespace tosca_intrinsic;
using enum Argument;

/// Waits while a call is left anywhere among the arguments.
template <Evaluated (*body)(const Invocation&)>
Evaluated pure(const Invocation& call) {
  const bool waits =
      !call.evaluator.at_run_time() && std::ranges::any_of(call.arguments, contains_call);
  return waits ? std::nullopt : body(call);
}

Evaluated literal(const Invocation& call) {
  return parse_json(call.arguments.front().as_string());
}

Evaluated custom(const Invocation& call) {
  throw invalid(
      fmt::format("'{}' is the template's own function, and Tutti runs only built-in ones",
                  key_text(call.arguments.front())));
}

Signature exactly(std::vector<Argument> arguments) {
  const std::size_t count = arguments.size();
  return {.listed = std::move(arguments), .required = count};
}

Signature at_least(std::size_t count, Argument each) {
  return {.listed = {each}, .required = count, .last_repeats = true};
}

// clang-format off
std::vector<Function> model_functions() {
  using enum Timing;
  const Signature none{.listed = {nothing}, .last_repeats = true};
  return {
      {"tosca.get_input", "NAME or [NAME, KEY...]", at_least(1, key), earliest, get_input},
      {"tosca.get_property", "[PATH..., PROPERTY, KEY...]", at_least(2, key), earliest, get_property},
      {"tosca.get_attribute", "[PATH..., ATTRIBUTE, KEY...]", at_least(2, key), run, get_attribute},
      {"tosca.get_operation_output", "[ENTITY, INTERFACE, OPERATION, OUTPUT]",
       exactly({key, text, text, text}), run, get_operation_output},
      {"tosca.get_artifact", "[PATH..., ARTIFACT]", at_least(2, key), run, get_artifact},
      {"tosca.get_nodes_of_type", "TYPE", exactly({text}), earliest, get_nodes_of_type},
      {"tosca.node_index", "no argument", none, earliest, node_index},
      {"tosca.relationship_index", "no argument", none, earliest, relationship_index},
      {"tosca.available_allocation", "[PATH..., PROPERTY]", at_least(2, key), earliest, available_allocation},
      {"tosca.literal", "[JSON]", exactly({text}), run, literal},
      {"tosca.custom", "[NAME, ARGUMENT...]", at_least(1, anything), run, custom},
  };
}

std::vector<Function> pure_functions() {
  using enum Timing;
  const Signature one = exactly({anything});
  const Signature two = exactly({anything, anything});
  const Signature with_list = exactly({anything, list});
  const Signature with_text = exactly({anything, text});
  return {
      {"tosca.value", "[KEY...]", at_least(0, key), earliest, value},
      {"tosca.and", "[CONDITION...]", at_least(1, boolean), piecemeal, all_hold},
      {"tosca.or", "[CONDITION...]", at_least(1, boolean), piecemeal, any_holds},
      {"tosca.not", "[CONDITION]", exactly({boolean}), earliest, negate},
      {"tosca.xor", "[CONDITION, CONDITION]", exactly({boolean, boolean}), earliest, differ},

      {"tosca.equal", "[VALUE, VALUE]", two, earliest, pure<equal>},
      {"tosca.greater_than", "[VALUE, VALUE]", two, earliest, pure<greater_than>},
      {"tosca.greater_or_equal", "[VALUE, VALUE]", two, earliest, pure<greater_or_equal>},
      {"tosca.less_than", "[VALUE, VALUE]", two, earliest, pure<less_than>},
      {"tosca.less_or_equal", "[VALUE, VALUE]", two, earliest, pure<less_or_equal>},
      {"tosca.in_range", "[VALUE, [LEAST, MOST]]", with_list, earliest, pure<in_range>},
      {"tosca.valid_values", "[VALUE, [CHOICE...]]", with_list, earliest, pure<valid_values>},
      {"tosca.matches", "[TEXT, PATTERN]", with_text, earliest, pure<matches>},
      {"tosca.pattern", "[TEXT, PATTERN]", with_text, earliest, pure<matches_whole>},

      {"tosca.has_prefix", "[WHOLE, PART]", two, earliest, pure<has_prefix>},
      {"tosca.has_suffix", "[WHOLE, PART]", two, earliest, pure<has_suffix>},
      {"tosca.contains", "[WHOLE, PART]", two, earliest, pure<has_part>},
      {"tosca.has_entry", "[LIST or MAP, ENTRY]", two, earliest, pure<has_entry>},
      {"tosca.has_key", "[MAP, KEY]", two, earliest, pure<has_key>},
      {"tosca.has_all_entries", "[LIST or MAP, [ENTRY...]]", with_list, earliest, pure<has_all_entries>},
      {"tosca.has_all_keys", "[MAP, [KEY...]]", with_list, earliest, pure<has_all_keys>},
      {"tosca.has_any_entry", "[LIST or MAP, [ENTRY...]]", with_list, earliest, pure<has_any_entry>},
      {"tosca.has_any_key", "[MAP, [KEY...]]", with_list, earliest, pure<has_any_key>},

      {"tosca.length", "[TEXT, LIST or MAP]", one, earliest, length},
      {"tosca.concat", "[TEXT...] or [LIST...]", at_least(1, anything), earliest, pure<concat>},
      {"tosca.join", "[LIST] or [LIST, DELIMITER]", {.listed = {list, text}, .required = 1},
       earliest, pure<tosca_intrinsic::join>},
      {"tosca.token", "[TEXT, SEPARATORS, INDEX]", exactly({anything, text, Argument::index}), earliest, pure<token>},
      {"tosca.union", "[LIST...]", at_least(1, list), earliest, pure<set_union>},
      {"tosca.intersection", "[LIST...]", at_least(1, list), earliest, pure<set_intersection>},

      {"tosca.sum", "[NUMBER...] or [SCALAR...]", at_least(1, anything), earliest, sum},
      {"tosca.difference", "[NUMBER, NUMBER] or [SCALAR, SCALAR]", two, earliest, difference},
      {"tosca.product", "[NUMBER...] or [SCALAR, NUMBER]", at_least(1, anything), earliest, product},
      {"tosca.quotient", "[NUMBER or SCALAR, NUMBER]", two, earliest, quotient},
      {"tosca.remainder", "[INTEGER or SCALAR, INTEGER]", two, earliest, tosca_intrinsic::remainder},
      {"tosca.round", "[NUMBER]", one, earliest, tosca_intrinsic::round},
      {"tosca.floor", "[NUMBER]", one, earliest, tosca_intrinsic::floor},
      {"tosca.ceil", "[NUMBER]", one, earliest, tosca_intrinsic::ceil},
  };
}
// clang-format on

}  // namespace

const std::vector<Function>& tosca_functions() {
  static const std::vector<Function> table = [] {
    std::vector<Function> all = model_functions();
    for (Function& function : pure_functions()) all.push_back(std::move(function));
    return all;
  }();
  return table;
}

bool is_pure_tosca_function(std::string_view name) {
  static const std::vector<Function> table = pure_functions();
  return std::ranges::find(table, name, &Function::name) != table.end();
}

Value tosca_call(std::string_view name, Value arguments) {
  if (!arguments.is_list()) arguments = List{std::move(arguments)};
  return Map{{std::string{tosca_function_prefix}.append(name), std::move(arguments)}};
}

Value tosca_literal(const Value& data) {
  return tosca_call("literal", to_json(data));
}

Value tosca_constraint(std::string_view name, const Value& argument, const Value& subject) {
  static const OrderedMap<std::string_view> lengths{
      {"length", "equal"}, {"min_length", "greater_or_equal"}, {"max_length", "less_or_equal"}};
  if (const std::string_view* comparison = lengths.find(name)) {
    return tosca_call(*comparison, List{tosca_call("length", List{subject}), argument});
  }
  for (const char* direct : {"equal", "greater_than", "greater_or_equal", "less_than",
                             "less_or_equal", "in_range", "valid_values", "pattern"}) {
    if (name == direct) return tosca_call(name, List{subject, argument});
  }
  // The standard leaves it to the orchestrator whether to read JSON Schema and XML Schema.
  return name == "schema" ? Value{true} : Value{};
}

}  // namespace tutti
