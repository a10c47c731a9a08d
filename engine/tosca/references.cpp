#include "engine/tosca/references.hpp"

#include <fmt/format.h>

#include "engine/tosca/paths.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

void check_input(Steps arguments, const Scope& scope, const Service& service,
                 const Context& context) {
  if (arguments.empty() || word_of(arguments.front()).empty()) return;
  const std::string name = word_of(arguments.front());
  const Definition* input = scope.parameters != nullptr ? scope.parameters->find(name) : nullptr;
  if (input == nullptr) input = service.inputs.find(name);
  if (input == nullptr) return arguments.front().unknown("input", name, service.inputs);
  check_keys_into(&input->schema, arguments.subspan(1), context.plan);
}

/// An input whose type no value of the property, or of the operation's input, could have.
void check_type_of_input(const Use& use, const Service& service, const Plan& plan) {
  const std::optional<WrittenCall> call = as_written_call(use.written);
  const std::vector<Item> arguments =
      call && call->name == "get_input" ? one_or_more(call->arguments) : std::vector<Item>{};
  if (arguments.size() != 1 || use.type.empty()) return;
  const auto family = [&](const ValueSchema& schema) -> std::string {
    const Shape shape{schema, plan};
    if (shape.fields != nullptr || shape.base == "map") return "map";
    if (is_among(shape.base, {"integer", "float"})) return "number";
    if (is_among(shape.base, {"list", "range"})) return "list";
    return std::string{is_among(shape.base, {"", "boolean"}) ? shape.base : "text"};
  };
  const ValueSchema& given = service.inputs.get(word_of(arguments.front())).schema;
  const std::string has = family(given);
  const std::string wants = family({.type = use.type});
  const bool converts =
      !is_2(use.written) && wants == "text" && is_among(has, {"number", "boolean"});
  if (has.empty() || wants.empty() || has == wants || converts) return;
  if (use.is_input) {
    return arguments.front().tolerate(
        "type of an operation's input",
        fmt::format("input '{}' is of type {}, and the operation takes {}",
                    word_of(arguments.front()), given.type, use.type));
  }
  bend(arguments.front(), "type of an input",
       fmt::format("input '{}' is of type {}, and property '{}' takes {}",
                   word_of(arguments.front()), given.type, use.written.name(), use.type));
}

void check_call(const WrittenCall& call, const Scope& scope, const Service& service,
                const Context& context) {
  const std::vector<Item> arguments = one_or_more(call.arguments);
  if (call.name == "get_input") return check_input(arguments, scope, service, context);
  if (is_among(call.name, {"get_property", "get_attribute", "get_artifact", "get_operation_output",
                           "available_allocation"}))
    return check_path(call.name, arguments, scope, service, context);
  if (call.name == "value")
    return call.call.error("$value can be used only in a validation clause");
  if (!is_built_in(call) && context.catalog.lookup(Kind::function, call.name, call.call) != nullptr)
    return call.call.warn(fmt::format(
        "'${}' is the template's own function, and only built-in ones can be run", call.name));
  if (scope.self_varies) return;
  if (call.name == "node_index" && scope.node == nullptr)
    call.call.error("$node_index can be used only in a node or its requirements");
  if (call.name == "relationship_index" && scope.link == nullptr)
    call.call.error("$relationship_index can be used only in a requirement");
}

}  // namespace

void check_references(const Service& service, const Context& context) {
  for (const Use& use : service.values) {
    use.written.grow_plan(use.written.node()->weight);
    for_each_written_call(use.written, [&](const WrittenCall& call) {
      check_call(call, use.scope, service, context);
    });
    check_type_of_input(use, service, context.plan);
  }
  for (const Use& path : service.attribute_paths) {
    const std::vector<Item> steps = path.written.items();
    check_path("get_attribute", steps, path.scope, service, context);
  }
}

}  // namespace tutti::tosca
