#include "engine/cloudify/templates.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/cloudify/counts.hpp"
#include "engine/deploy/layout.hpp"
#include "engine/functions/call.hpp"

namespace tutti::cloudify {
namespace {

constexpr std::string_view lifecycle = "cloudify.interfaces.lifecycle";

/// Stands in for an unknown type, so that the rest of its template is still checked.
const Type& unknown_type() {
  static const Type type{.properties = {.complete = false}, .complete = false};
  return type;
}

const Type& find_type(const Item& written, std::string_view noun, const Types& types) {
  const std::optional<std::string> name = written.reference();
  const Type* type = name ? types.find(*name) : nullptr;
  if (type == nullptr) {
    if (name) written.unknown(noun, *name, types);
    return unknown_type();
  }
  for (const std::string& ancestor : type->hierarchy) written.grow_plan(1 + ancestor.size() / 64);
  return *type;
}

/// As in Cloudify, any name that holds Compute's makes a host.
bool is_host(const Type& type) {
  return std::any_of(type.hierarchy.begin(), type.hierarchy.end(), [](const std::string& name) {
    return contains(name, "cloudify.nodes.Compute");
  });
}

/// Only a warning, since Cloudify accepts the blueprint and refuses its deployment.
void check_wiring(const Relationship& relationship, Item written) {
  const std::optional<Problem> fault = wiring_fault(relationship);
  if (!fault || is_call(relationship.properties.get("connection_type"))) return;
  written.follow(fault->path);
  // A fault of the type is mended once for all its uses.
  const bool is_own = written.name() == "connection_type";
  if (!is_own && !written.report().is_news(nullptr, relationship.type + fault->message)) return;
  written.warn("this relationship " + fault->message, fault->hint);
}

class TemplateReader {
 public:
  TemplateReader(const OrderedMap<Parts>& section, const Types& relationship_types,
                 InterfaceReader& interfaces, Calls& calls)
      : section_{section},
        relationship_types_{relationship_types},
        interfaces_{interfaces},
        calls_{calls},
        dependencies_{section.keys()} {}

  Templates read(const Types& node_types) {
    read_.nodes.reserve(section_.size());
    for (const auto& [name, written] : section_) {
      for (const Item& part : written.all)
        part.expect_keys(
            {"type", "properties", "interfaces", "relationships", "capabilities", "instances"});
      Node node =
          read_node(name, written, find_type(written.required("type"), "node type", node_types));
      read_.nodes.set(name, std::move(node));
    }
    place_nodes(dependencies_, read_.placement, read_.nodes);
    for (const auto& [operation, target] : awaited_) check_awaited(operation, target);
    return std::move(read_);
  }

 private:
  /// That of the node being read.
  [[nodiscard]] std::size_t position() const { return read_.nodes.size(); }

  Node read_node(const std::string& name, const Parts& written, const Type& type) {
    read_.placement.spots.push_back({.is_host = is_host(type), .certain = type.complete});
    const Place place{.kind = Place::Kind::node, .node = name};
    MergedOperations merged =
        interfaces_.read_template(written["interfaces"], type.interfaces, place);
    note_host_need(merged, position(), written.all.front());
    Node node{.name = name,
              .type = type.hierarchy.empty() ? "" : type.hierarchy.back(),
              .type_hierarchy = type.hierarchy,
              .properties = read_properties(name, written["properties"], type.properties),
              .count = read_node_count(written, place, calls_),
              .operations = std::move(merged.operations),
              .short_operation_names = std::move(merged.short_names)};
    container_ = {};
    for (const Item& part : written.all) {
      if (!part["relationships"].expect(Value::Kind::list))
        read_.placement.spots.back().certain = false;
      const std::vector<Item> relationships = part["relationships"].items();
      node.relationships.reserve(node.relationships.size() + relationships.size());
      for (const Item& relationship : relationships)
        node.relationships.push_back(read_relationship(name, relationship));
    }
    return node;
  }

  Map read_properties(const std::string& node, const Item& written, const Schema& schema) {
    const std::size_t errors = written.report().error_count();
    Map properties = conform_properties(written, schema);
    bool sound = schema.complete && written.report().error_count() == errors;
    Place place{.kind = Place::Kind::property, .node = node};
    OrderedMap<Item> given;
    for (const Item& entry : written.entries()) given.set(std::string{entry.name()}, entry);
    for (const auto& [name, property] : schema.properties) {
      sound = sound && !property->faulty;
      const Value* value = properties.find(name);
      if (value == nullptr || !(given.contains(name) || contains_call(*value))) continue;
      place.property = name;
      calls_.add(*value, place, given.contains(name) ? given.at(name) : written.absent(),
                 property->where["default"]);
    }
    if (!sound) calls_.distrust(node);
    return properties;
  }

  Relationship read_relationship(const std::string& source, const Item& written) {
    const bool well_formed = written.expect_keys(
        {"type", "target", "properties", "source_interfaces", "target_interfaces"});
    const Type& type =
        well_formed ? find_type(written.required("type"), "relationship type", relationship_types_)
                    : unknown_type();
    const std::size_t errors = written.report().error_count();
    Relationship relationship{
        .type = type.hierarchy.empty() ? "" : type.hierarchy.back(),
        .type_hierarchy = type.hierarchy,
        .target = well_formed ? written.required("target").reference().value_or("") : "",
        .contained = contains(type.hierarchy, "cloudify.relationships.contained_in"),
        .properties = conform_properties(written["properties"], type.properties)};

    const std::optional<std::size_t> target = find_target(written["target"], relationship);
    if (!type.complete || !target) read_.placement.spots.back().certain = false;
    if (relationship.contained) set_container(written["type"], target);
    const bool sound = target && written.report().error_count() == errors;
    if (sound && type.complete) check_wiring(relationship, written);
    if (sound && relationship.type == "cloudify.relationships.depends_on_lifecycle_operation") {
      awaited_.emplace_back(written["properties"]["operation"], *target);
    }

    const Place place{
        .kind = Place::Kind::relationship, .node = source, .target = relationship.target};
    MergedOperations at_source =
        interfaces_.read_template(written["source_interfaces"], type.interfaces, place);
    MergedOperations at_target =
        interfaces_.read_template(written["target_interfaces"], type.target_interfaces, place);
    note_host_need(at_source, position(), written);
    if (target) note_host_need(at_target, *target, written);
    relationship.source_operations = std::move(at_source.operations);
    relationship.target_operations = std::move(at_target.operations);
    return relationship;
  }

  std::optional<std::size_t> find_target(const Item& written, const Relationship& relationship) {
    const std::optional<std::size_t> target =
        written.is_string() ? section_.position_of(relationship.target) : std::nullopt;
    if (!target) {
      if (written.is_string()) written.unknown("node", relationship.target, section_);
      calls_.distrust(relationship.target);
    } else if (*target == position()) {
      written.error(fmt::format("node '{}' cannot be the target of its own relationship",
                                relationship.target));
      return std::nullopt;
    } else {
      dependencies_.add(position(), *target,
                        relationship.contained ? "is contained in" : "depends on", written);
    }
    return target;
  }

  void set_container(const Item& written, std::optional<std::size_t> target) {
    Placement::Spot& spot = read_.placement.spots.back();
    if (container_) {
      written.error(fmt::format("node '{}' can be contained in only one node",
                                section_.entry(position()).first),
                    {}, {container_.note("it is already contained here")});
      spot.certain = false;
    }
    container_ = written;
    spot.container = target;
  }

  void note_host_need(const MergedOperations& merged, std::size_t node, const Item& user) {
    if (merged.needs_host) read_.placement.host_needs.push_back({node, user, merged.needs_host});
  }

  /// The operation that a depends_on_lifecycle_operation waits for.
  void check_awaited(const Item& written, std::size_t target) const {
    const auto& [name, node] = read_.nodes.entry(target);
    const std::string operation = written.text().value_or("");
    if (operation.empty()) {
      if (!written || written.is_string())
        written.error(
            "this relationship needs the property 'operation', which names what it waits for");
    } else if (!node.operations.contains(fmt::format("{}.{}", lifecycle, operation)) &&
               !section_.at(name)["interfaces"][lifecycle][operation].is_written() &&
               !node.type.empty()) {
      written.error(
          fmt::format("node '{}' has no lifecycle operation '{}' to wait for", name, operation),
          did_you_mean(operation, node.short_operation_names.keys()));
    }
  }

  const OrderedMap<Parts>& section_;
  const Types& relationship_types_;
  InterfaceReader& interfaces_;
  Calls& calls_;
  Dependencies dependencies_;
  Templates read_;
  Item container_;  ///< The containing relationship of the node being read.
  std::vector<std::pair<Item, std::size_t>> awaited_;
};

}  // namespace

Templates read_templates(const OrderedMap<Parts>& section, const Types& node_types,
                         const Types& relationship_types, InterfaceReader& interfaces,
                         Calls& calls) {
  return TemplateReader{section, relationship_types, interfaces, calls}.read(node_types);
}

}  // namespace tutti::cloudify
