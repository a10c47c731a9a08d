#include "engine/tosca/service.hpp"

#include <fmt/format.h>

#include "engine/functions/call.hpp"
#include "engine/tosca/constants.hpp"
#include "engine/tosca/definitions.hpp"
#include "engine/tosca/mapped_attributes.hpp"
#include "engine/tosca/mappings.hpp"
#include "engine/tosca/policies.hpp"
#include "engine/tosca/references.hpp"
#include "engine/tosca/requirements.hpp"
#include "engine/tosca/templates.hpp"
#include "engine/tosca/values.hpp"
#include "engine/tosca/workflows.hpp"

namespace tutti::tosca {
namespace {

void read_outputs(Service& service, const Context& context) {
  for (const Item& item : section(service.written["outputs"])) {
    Definitions one;
    if (item.is_map() && !as_written_call(item) && (item["value"].is_written() || !is_2(item))) {
      define_in_full(one, item, Role::output, context);
    } else {
      define(one, item, Role::output, context);
    }
    const Definition& output = one.entry(0).second;
    if (!output.has_value() && output.required && !item["value"].is_written())
      item.error(fmt::format("output '{}' has no value", item.name()));
    service.use(one, {});
    service.outputs.set(std::string{item.name()}, {output.value, description_of(item)});
  }
}

}  // namespace

Item Layers::operator[](std::string_view key) const {
  return own()[key] || all.size() == 1 ? own()[key] : all.front()[key];
}

void Service::use(const Item& value, const Scope& scope) {
  if (value) values.push_back({value, scope});
}

void Service::use(const Definitions& definitions, const Scope& scope) {
  for (const auto& [name, definition] : definitions) {
    if (contains_call(definition.value)) use(definition.value_at, scope);
  }
}

void Service::use(const Features& features, const Scope& scope) {
  for (const auto& [name, property] : features.properties) {
    if (contains_call(property.value))
      values.push_back({property.value_at, scope, property.schema.type});
  }
  use(features.attributes, scope);
  const auto use_inputs = [&](const Definitions& inputs) {
    for (const auto& [name, input] : inputs) {
      if (contains_call(input.value) && input.value_at)
        values.push_back({input.value_at, scope, input.schema.type, true});
    }
  };
  for (const auto& [name, interface] : *features.interfaces) {
    use_inputs(interface.inputs);
    for (const auto& [key, operation] : interface.operations) {
      use_inputs(operation.inputs);
      if (operation.implementation.artifacts.empty()) continue;
      for (const auto& [output, path] : operation.outputs) attribute_paths.push_back({path, scope});
    }
  }
}

void read_service(Service& service, const Context& context) {
  const Item& written = service.written;
  if (!check_keys(written, {"inputs", "node_templates", "relationship_templates", "groups",
                            "policies", "outputs", "substitution_mappings", "workflows"}))
    return;
  if (is_2(written) && !written["node_templates"].is_written())
    written.error("a service template needs 'node_templates'",
                  "write 'node_templates: {}' if it has none");
  for (const Item& item : section(written["inputs"])) {
    if (item.expect(Value::Kind::map)) define_in_full(service.inputs, item, Role::input, context);
  }
  service.use(service.inputs, {});
  read_templates(service, context);
  read_requirements(service, context);
  read_groups_and_policies(service, context);
  read_outputs(service, context);
  read_workflows(service, context);
  read_mapping(service, context);
  if (!written.report().lacks_definitions) check_references(service, context);
  if (written.report().error_count() > 0) return;
  fold_constants(service);
  declare_mapped_attributes(service);
}

}  // namespace tutti::tosca
