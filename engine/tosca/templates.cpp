#include "engine/tosca/templates.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/functions/call.hpp"
#include "engine/tosca/artifacts.hpp"
#include "engine/tosca/definitions.hpp"
#include "engine/tosca/entity_types.hpp"
#include "engine/tosca/filters.hpp"
#include "engine/tosca/interfaces.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

Layers layers_of(const Item& written, const OrderedMap<Item>& siblings) {
  const Item copy = written["copy"];
  const std::optional<std::string> name = copy.text();
  const Item* source = name ? siblings.find(*name) : nullptr;
  if (name && source == nullptr) copy.unknown("template", *name, siblings);
  if (source == nullptr) return {{written}};
  if ((*source)["copy"])
    copy.error(fmt::format("'{}' is itself a copy, and so cannot be copied", *name));
  written.grow_plan(source->node()->weight);
  return {{*source, written}};
}

OrderedMap<Item> templates_in(const Item& written) {
  OrderedMap<Item> templates;
  for (const Item& item : section(written)) templates.set(std::string{item.name()}, item);
  if (written && !written.is_map()) written.report().lacks_definitions = true;
  return templates;
}

const Type* type_of(Kind kind, const Layers& written, const Context& context) {
  return context.catalog.find(
      kind, written.own()["copy"] ? written["type"] : written.own().required("type"));
}

Strings read_directives(const Layers& written) {
  Strings directives;
  for (const Item& item : one_or_more(written["directives"])) {
    const std::string word = item.text().value_or("create");
    const std::string directive = word == "selectable"      ? "select"
                                  : word == "substitutable" ? "substitute"
                                                            : word;
    const Strings known{"create", "select", "substitute"};
    if (contains(known, directive)) {
      directives.push_back(directive);
    } else {
      item.tolerate("unknown directive",
                    fmt::format("the directive '{}' is unknown, and has no effect", word),
                    did_you_mean(word, known));
    }
  }
  // Before 1.3 a filter alone made a node abstract.
  if (directives.empty() && written["node_filter"] && !is_2(written.own())) directives = {"select"};
  return directives;
}

std::vector<std::vector<std::size_t>> by_type(const OrderedMap<NodeTemplate>& nodes) {
  std::vector<std::vector<std::size_t>> lists;
  std::unordered_map<const Type*, std::size_t> list_of;
  for (std::size_t position = 0; position < nodes.size(); ++position) {
    const auto [list, is_new] =
        list_of.try_emplace(nodes.entry(position).second.type, lists.size());
    if (is_new) lists.emplace_back();
    lists[list->second].push_back(position);
  }
  return lists;
}

class NodeReader {
 public:
  NodeReader(Service& service, NodeTemplate& node, const Context& context)
      : service_{service},
        template_{node},
        written_{node.written},
        node_{node.node},
        scope_{.node = &node},
        context_{context} {}

  void read() {
    const Type& type = *template_.type;
    written_.own().grow_plan(type.weight);
    node_.type = type.name;
    node_.type_hierarchy = type.hierarchy();

    Features features = type.features;
    assign_layers(features, written_, context_);
    if (const std::string missing = missing_properties(features); !missing.empty() && is_concrete())
      written_.own().error(fmt::format("node '{}' lacks the required {}", node_.name, missing));
    check_across_properties(features.properties, context_);
    service_.use(features, scope_);
    node_.properties = values_of(features.properties);
    node_.attributes = values_of(features.attributes);
    node_.declarations = declarations_of(features.properties, context_.plan);

    read_capabilities();
    const Artifacts artifacts = read_own_artifacts();
    node_.operations = to_operations(*features.interfaces, artifacts, context_);
    declare_inputs(*features.interfaces);
    template_.interfaces = std::move(features.interfaces);
    read_count();
    static_cast<void>(read_node_filter(written_["node_filter"], {"SELF"}, &type, context_));
    if (is_2(written_.own())) service_.use(written_["node_filter"], scope_);
  }

 private:
  [[nodiscard]] bool is_concrete() const {
    return template_.directives.empty() || template_.directives.front() == "create";
  }

  void declare_inputs(const Interfaces& interfaces) {
    for (const auto& [key, interface] : interfaces) {
      for (const auto& [name, operation] : interface.operations) {
        if (operation.implementation.artifacts.empty()) continue;
        const std::string full_name = plan_name_of(key, interfaces) + "." + name;
        for (const auto& [input, definition] : inputs_of(interface, operation)) {
          // Types are often only nominal here, so only an input with clauses refuses a deployment.
          if (contains_call(definition.value) && !definition.schema.validations.empty())
            node_.input_declarations[full_name].set(
                input, {.required = false, .schema = definition.schema});
          // The standard's own examples give an interface's inputs to only some of its operations.
          if (definition.required && !definition.has_value() && definition.written &&
              operation.inputs.contains(input))
            report_unassigned(full_name, input);
        }
      }
    }
  }

  void report_unassigned(const std::string& operation, const std::string& input) const {
    // A step may give the value, and an executor may have a default of its own.
    if (!operation.starts_with("Standard.") || service_.written["workflows"] ||
        !node_.operations.get(operation).task.empty() || !is_concrete())
      return;
    written_.own().tolerate("unassigned input",
                            fmt::format("operation '{}' of node '{}' lacks the required input '{}'",
                                        operation, node_.name, input),
                            "give it a value, or 'required: false'");
  }

  void read_capabilities() {
    const auto& definitions = template_.type->capabilities;
    for (const Item& layer : written_.all) {
      for (const Item& item : layer["capabilities"].members()) {
        if (!definitions.contains(item.name()) && template_.is_complete())
          item.key().unknown("capability", item.name(), definitions);
        check_keys(item, {"properties", "attributes"}, {"occurrences"}, {"directives"});
        for (const Item& directive : item["directives"].items())
          static_cast<void>(directive.one_of({"internal", "external"}));
      }
    }
    node_.capabilities.reserve(definitions.size());
    for (const auto& [name, definition] : definitions) {
      if (definition.type != nullptr)
        node_.capabilities.set(name, read_capability(name, definition));
    }
  }

  NodeCapability read_capability(const std::string& name, const CapabilityDefinition& definition) {
    std::optional<Features> assigned;
    Item place = written_.own();
    for (const Item& layer : written_.all) {
      const Item item = layer["capabilities"][name];
      if (!item) continue;
      assign_features(assigned ? *assigned : assigned.emplace(definition.features), item, context_);
      place = item;
    }
    const Features& features = assigned ? *assigned : definition.features;
    if (const std::string missing = missing_properties(features);
        !missing.empty() && is_concrete()) {
      const std::string message = fmt::format("capability '{}' of node '{}' lacks the required {}",
                                              name, node_.name, missing);
      if (assigned) {
        place.error(message);
      } else {
        bend(place, "unassigned capability", message);
      }
    }
    service_.use(features, scope_);
    return {.type_hierarchy = definition.type->hierarchy(),
            .properties = values_of(features.properties),
            .attributes = values_of(features.attributes),
            .declarations = declarations_of(features.properties, context_.plan)};
  }

  Artifacts read_own_artifacts() {
    Artifacts artifacts = template_.type->artifacts;
    for (const Item& layer : written_.all) read_artifacts(artifacts, layer, context_);
    for (const auto& [name, artifact] : artifacts) {
      node_.artifacts.set(name, use_artifact(artifact, context_));
      service_.use(artifact.properties, scope_);
    }
    return artifacts;
  }

  void read_count() {
    if (const std::optional<Range> range = read_range(written_["occurrences"]))
      node_.count = {.current = range->least,
                     .minimum = range->least,
                     .maximum = range->most == Range::unbounded ? -1 : range->most};
    const Item count = written_[is_2(written_.own()) ? "count" : "instance_count"];
    if (!count) return;
    node_.count.current = read_count_value(count, context_);
    service_.use(count, {});
  }

  Service& service_;
  NodeTemplate& template_;
  const Layers& written_;
  Node& node_;
  Scope scope_;
  const Context& context_;
};

}  // namespace

void assign_layers(Features& features, const Layers& written, const Context& context) {
  for (const Item& layer : written.all) {
    assign_features(features, layer, context);
    assign_interfaces(features, layer, context);
  }
}

void read_templates(Service& service, const Context& context) {
  const OrderedMap<Item> relationships = templates_in(service.written["relationship_templates"]);
  for (const auto& [name, item] : relationships) {
    check_keys(item, {"type", "properties", "attributes", "interfaces", "copy"});
    RelationshipTemplate& relationship =
        service.relationships.set(name, {.written = layers_of(item, relationships)});
    relationship.type = type_of(Kind::relationship, relationship.written, context);
    // Here too, since no requirement may use it.
    Features features = refined(relationship.type, {}, context);
    assign_layers(features, relationship.written, context);
    service.constants.set(name, std::move(features));
  }

  const OrderedMap<Item> nodes = templates_in(service.written["node_templates"]);
  service.nodes.reserve(nodes.size());
  for (const auto& [name, item] : nodes) {
    check_keys(item,
               {"type", "directives", "properties", "attributes", "requirements", "capabilities",
                "interfaces", "artifacts", "node_filter", "copy"},
               {"occurrences", "instance_count"}, {"count"});
    if (is_among(name, {"SELF", "HOST", "SOURCE", "TARGET"}))
      item.key().error(fmt::format("'{}' is a keyword, and cannot name a node", name));
    NodeTemplate& node =
        service.nodes.set(name, {.written = layers_of(item, nodes), .node = {.name = name}});
    node.type = type_of(Kind::node, node.written, context);
    node.directives = read_directives(node.written);
  }
  service.nodes_by_type = by_type(service.nodes);
  for (auto& [name, node] : service.nodes) {
    if (node.type != nullptr) NodeReader{service, node, context}.read();
  }
}

}  // namespace tutti::tosca
