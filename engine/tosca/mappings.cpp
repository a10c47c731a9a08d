#include "engine/tosca/mappings.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/model/tosca.hpp"
#include "engine/tosca/filters.hpp"
#include "engine/tosca/interfaces.hpp"
#include "engine/tosca/requirements.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

/// 1.x may put a mapping's list under `mapping`.
Item unwrapped(const Item& written) {
  return written["mapping"] ? written["mapping"] : written;
}

class MappingReader {
 public:
  MappingReader(Service& service, const Item& written, const Type& type, const Context& context)
      : service_{service},
        written_{written},
        type_{type},
        context_{context},
        mapping_{.node_type = &type} {}

  Mapping read() && {
    filters_ = {read_node_filter(written_["substitution_filter"], {"SELF"}, &type_, context_)};
    for (const Item& item : written_["properties"].entries()) map_property(item);
    for (const Item& item : written_["attributes"].entries()) map_attribute(item);
    if (!is_2(written_)) map_namesakes();
    check_inputs();
    for (const Item& item : written_["capabilities"].members()) map_capability(item);
    const Item requirements = written_["requirements"];
    for (const Item& item : requirements.is_map() && !is_2(requirements)
                                ? requirements.entries()
                                : named_items(requirements))
      map_requirement(item);
    for (const Item& item : written_["interfaces"].members()) check_interface(item);
    mapping_.filter = all_of(std::move(filters_));
    return std::move(mapping_);
  }

 private:
  /// A key is a name, or in 2.0 a path through a capability or a requirement. Empty after an error.
  [[nodiscard]] List path_in(const Item& item, bool attribute) const {
    const std::vector<Item> steps = one_or_more(item.key_as_value());
    const Features* features = &type_.features;
    if (steps.size() > 1) {
      const std::string way = steps[0].one_of({"CAPABILITY", "RELATIONSHIP"}).value_or("");
      const std::string name = steps[1].text().value_or("");
      const bool known = way == "CAPABILITY" ? type_.capabilities.contains(name)
                                             : type_.requirements.contains(name);
      if (way.empty() || !known || steps.size() < 3) {
        item.key().error(fmt::format("this path leads to nothing of '{}'", type_.name));
        return {};
      }
      features = way == "CAPABILITY" ? &type_.capabilities.at(name).features : nullptr;
    }
    const std::optional<std::string> name = steps.empty() ? std::nullopt : steps.back().text();
    if (!name) return {};
    if (features != nullptr && features->complete && !features->properties.contains(*name) &&
        !(attribute && features->attributes.contains(*name))) {
      steps.back().unknown(attribute ? "attribute" : "property", *name,
                           attribute ? features->attributes : features->properties);
      return {};
    }
    List path;
    for (const Item& step : steps) path.push_back(step.node()->to_value());
    return path;
  }

  void map_property(const Item& item) {
    const List path = path_in(item, false);
    if (path.empty()) return;
    const Item target = unwrapped(item);
    const std::vector<Item> names = one_or_more(target);
    const std::string input =
        names.size() == 1 && names[0].is_string() ? names[0].text().value_or("") : "";
    if (service_.inputs.contains(input)) {
      mapping_.inputs.set(input, path);
    } else if (is_2(item) || (target.is_list() && names.size() == 1)) {
      target.unknown("input", input, service_.inputs);
    } else if (const auto call = as_written_call(target);
               call && call->name == "get_input" && call->arguments.is_string()) {
      mapping_.inputs.set(call->arguments.text().value_or(""), path);
    } else if (!target.is_list() && !call) {
      // In 1.2 a constant says for which nodes the service stands in.
      filters_.push_back(
          tosca_constraint("equal", read_value(item["value"] ? item["value"] : item, context_),
                           tosca_call("get_property", List{"SELF", path.back()})));
    }
  }

  void map_attribute(const Item& item) {
    const List path = path_in(item, true);
    const Item target = unwrapped(item);
    const std::vector<Item> names = one_or_more(target);
    if (path.empty() || path.front() == "RELATIONSHIP") return;
    Mapping::Attribute attribute{path.size() > 1 ? path[1].as_string() : "",
                                 path.back().as_string()};
    if (names.size() > 1 && !is_2(item)) {
      service_.attribute_paths.push_back({target});
      attribute.value = tosca_call("get_attribute", read_value(target, context_));
    } else {
      const std::string output = names.size() == 1 ? names[0].text().value_or("") : "";
      if (!service_.outputs.contains(output))
        return target.unknown("output", output, service_.outputs);
      attribute.value = service_.outputs.at(output).value;
    }
    mapping_.attributes.push_back(std::move(attribute));
  }

  /// In 1.x an input takes the property of its name, and an output gives the attribute of its name.
  void map_namesakes() {
    for (const auto& [name, property] : type_.features.properties) {
      if (service_.inputs.contains(name)) {
        if (!mapping_.inputs.contains(name)) mapping_.inputs.set(name, {name});
      } else if (version_of(written_) < v1_2 && property.required && !property.has_value() &&
                 !written_["properties"][name]) {
        written_["node_type"].error(
            fmt::format("the required property '{}' needs an input of its name", name));
      }
    }
    for (const auto& [name, output] : service_.outputs) {
      if (type_.features.attributes.contains(name) && !written_["attributes"][name])
        mapping_.attributes.push_back({"", name, output.value});
    }
  }

  void check_inputs() const {
    for (const auto& [name, input] : service_.inputs) {
      if (input.required && !input.has_value() && !mapping_.inputs.contains(name) &&
          type_.features.complete)
        bend(input.written, "unmapped input",
             fmt::format("input '{}' has no default, and no property is mapped to it", name));
    }
  }

  /// [NODE, NAME]. The node is null after an error.
  std::pair<NodeTemplate*, std::string> read_part(const Item& written, bool capability) {
    const std::vector<Item> names = written.items();
    if (names.size() != 2) {
      if (written.is_list() || !written)
        written.error(
            fmt::format("a mapping must be [NODE, {}]", capability ? "CAPABILITY" : "REQUIREMENT"));
      return {};
    }
    NodeTemplate* node = service_.nodes.find(names[0].text().value_or(""));
    if (node == nullptr) names[0].unknown("node", names[0].text().value_or(""), service_.nodes);
    if (node == nullptr || !node->is_complete()) return {};
    const std::string name = names[1].text().value_or("");
    const Strings known =
        capability ? node->type->capabilities.keys() : node->type->requirements.keys();
    if (contains(known, name)) return {node, name};
    names[1].unknown(capability ? "capability" : "requirement", name, known);
    return {};
  }

  void map_capability(const Item& item) {
    const CapabilityDefinition* outer = type_.capabilities.find(item.name());
    if (outer == nullptr && type_.features.complete)
      item.key().unknown("capability", item.name(), type_.capabilities);
    if (item.is_map() && !item["mapping"] && !is_2(item)) return;
    const auto [node, name] = read_part(unwrapped(item), true);
    if (node == nullptr || outer == nullptr) return;
    const Type* inner = node->type->capabilities.at(name).type;
    if (inner != nullptr && outer->type != nullptr && !inner->is_a(*outer->type))
      bend(item, "other mapped capability",
           fmt::format("capability '{}' of node '{}' is not of type '{}'", name, node->node.name,
                       outer->type->name));
    mapping_.capabilities.set(std::string{item.name()}, {node->node.name, name});
  }

  void add_part(Mapping::Requirement& requirement, const Item& written) {
    if (written.is_string() && is_2(written)) {
      const std::string name = written.text().value_or("");
      const NodeTemplate* node = service_.nodes.find(name);
      if (node == nullptr) return written.unknown("node", name, service_.nodes);
      if (!contains(node->directives, "select"))
        return written.error(
            fmt::format("node '{}' needs the directive 'select' to stand for a target", name));
      return requirement.parts.push_back({name});
    }
    const auto [node, name] = read_part(written, false);
    if (node != nullptr)
      requirement.parts.push_back(
          {node->node.name, name, relationship_for(service_, *node, name, context_)});
  }

  void map_requirement(const Item& item) {
    const std::vector<Item> key = one_or_more(item.key_as_value());
    if (key.empty() || key.size() > 2)
      return item.key().error(
          "the key of a mapping must be a requirement, or [REQUIREMENT, COUNT]");
    Mapping::Requirement requirement{key[0].text().value_or("")};
    if (key.size() == 2)
      requirement.count =
          key[1].node()->scalar == "UNBOUNDED" ? Range::unbounded : key[1].integer().value_or(1);
    if (!type_.requirements.contains(requirement.name) && type_.features.complete)
      key[0].unknown("requirement", requirement.name, type_.requirements);
    if (item.is_map() && !item["mapping"] && !is_2(item)) return;
    const Item target = unwrapped(item);
    const std::vector<Item> parts = one_or_more(target);
    const auto is_selected = [this](const Item& part) {
      return part.is_list() ||
             (part.is_string() &&
              contains(service_.nodes.get(part.text().value_or("")).directives, "select"));
    };
    if (is_2(item) && !parts.empty() && std::all_of(parts.begin(), parts.end(), is_selected)) {
      for (const Item& part : parts) add_part(requirement, part);
    } else {
      add_part(requirement, target);
    }
    mapping_.requirements.push_back(std::move(requirement));
  }

  void check_interface(const Item& item) const {
    const Interfaces& interfaces = *type_.features.interfaces;
    const std::optional<std::string> name = find_interface(interfaces, item.name(), item, context_);
    if (!name) {
      if (type_.features.complete) item.key().unknown("interface", item.name(), interfaces);
      return;
    }
    for (const Item& operation : item.members()) {
      const auto& operations = interfaces.at(*name).operations;
      if (!operations.contains(operation.name()))
        operation.key().unknown("operation", operation.name(), operations);
      const std::optional<std::string> workflow = operation.text();
      if (workflow && !service_.workflow_inputs.contains(*workflow) &&
          !is_among(*workflow, {"deploy", "undeploy"}))
        operation.unknown("workflow", *workflow, service_.workflow_inputs);
    }
    item.key().warn("mappings of operations to workflows are checked, but not used",
                    "the nodes that stand in follow their own lifecycles");
  }

  Service& service_;
  const Item& written_;
  const Type& type_;
  const Context& context_;
  Mapping mapping_;
  List filters_;
};

}  // namespace

void read_mapping(Service& service, const Context& context) {
  const Item written = service.written["substitution_mappings"];
  refuse_empty(written);
  if (!written ||
      !check_keys(written, {"node_type", "substitution_filter", "properties", "attributes",
                            "capabilities", "requirements", "interfaces"}))
    return;
  if (const Type* type = context.catalog.find(Kind::node, written.required("node_type")))
    service.mapping = MappingReader{service, written, *type, context}.read();
}

}  // namespace tutti::tosca
