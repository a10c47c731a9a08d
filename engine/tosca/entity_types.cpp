#include "engine/tosca/entity_types.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/tosca/artifacts.hpp"
#include "engine/tosca/data_types.hpp"
#include "engine/tosca/definitions.hpp"
#include "engine/tosca/interfaces.hpp"
#include "engine/tosca/policies.hpp"
#include "engine/tosca/schemas.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

/// A derived type may only shorten a list of valid types, or name their descendants.
void narrow(Types& valid, Types own, const Item& written) {
  if (own.empty()) return;
  for (const Type* type : own) {
    if (is_2(written) && !type->is_any(valid))
      written.error(
          fmt::format("'{}' does not derive from the inherited {}", type->name, names_of(valid)));
  }
  valid = std::move(own);
}

void narrow(Types& valid, Kind kind, const Item& written, const Context& context) {
  narrow(valid, context.catalog.find_all(kind, written), written);
}

/// False if `type` replaces what is inherited, which only 1.x lets pass.
bool narrow(const Type*& inherited, const Type* type, const Item& written) {
  if (type == nullptr) return true;
  const bool derives = inherited == nullptr || type->is_a(*inherited);
  // In 1.0 a definition replaces the one that it inherits.
  if (!derives && version_of(written) > v1_0)
    bend(written, "replaced definition",
         fmt::format("'{}' does not derive from the inherited type '{}'", type->name,
                     inherited->name));
  inherited = type;
  return derives;
}

Item valid_sources_in(const Item& written) {
  return written[is_2(written) ? "valid_source_node_types" : "valid_source_types"];
}

void read_repository(const Type& repository) {
  const Item& written = repository.written;
  if (written.is_string() || !check_keys(written, {"url"}, {"credential"})) return;
  written.required("url").expect(Value::Kind::string);
  written["credential"].expect(Value::Kind::map);
}

void read_function(const Type& function, const Context& context) {
  if (!check_keys(function.written, {"signatures"})) return;
  for (const Item& signature : function.written.required("signatures").items()) {
    check_keys(signature,
               {"arguments", "optional_arguments", "variadic", "result", "implementation"});
    for (const auto* key : {"arguments", "optional_arguments", "result"}) {
      for (const Item& item : one_or_more(signature[key])) {
        ValueSchema schema;
        read_schema(schema, item, context);
      }
    }
    signature["variadic"].expect(Value::Kind::boolean);
    static_cast<void>(read_implementation(signature["implementation"], context));
  }
}

void read_artifact_type(Type& type, const Context& context) {
  const Item& written = type.written;
  const auto is_stray_property = [](const Item& entry) {
    return !is_2(entry) && entry["type"].is_string() &&
           !is_among(entry.name(), {"properties", "metadata"});
  };
  bool strays = false;
  for (const Item& entry : written.entries()) {
    if (!is_stray_property(entry)) continue;
    entry.key().tolerate(
        "stray property",
        fmt::format("'{}' is no key of an artifact type, and is read as an optional property",
                    entry.name()),
        "put it under 'properties'");
    define(type.features.properties, entry, Role::property, context);
    type.features.properties[key_of(entry)].required = false;
    strays = true;
  }
  if (!strays)
    check_keys(written, {"derived_from", "version", "mime_type", "file_ext", "properties"});
  written["mime_type"].expect(Value::Kind::string);
  for (const Item& extension : written["file_ext"].items())
    static_cast<void>(scalar_text(extension));
  define_features(type.features, written, context);
}

void read_capability_type(Type& type, const Context& context) {
  const Item& written = type.written;
  check_keys(written, {"derived_from", "version", "properties", "attributes"},
             {"valid_source_types"}, {"valid_source_node_types", "valid_relationship_types"});
  define_features(type.features, written, context);
  narrow(type.valid_sources, Kind::node, valid_sources_in(written), context);
  narrow(type.valid_relationships, Kind::relationship, written["valid_relationship_types"],
         context);
}

/// 1.x's list is of capability types, but some files name node types there.
void read_valid_target_types(Type& type, const Item& written, const Context& context) {
  if (!written) return;
  type.valid_capabilities = type.valid_targets = {};
  for (const Item& item : written.items()) {
    const std::string name = item.text().value_or("");
    const Type* node = context.catalog.lookup(Kind::node, name, item);
    if (node != nullptr && context.catalog.lookup(Kind::capability, name, item) == nullptr) {
      item.tolerate("node type as a target",
                    fmt::format("'{}' is a node type, where a capability type is wanted", name));
      type.valid_targets.push_back(node);
    } else if (const Type* capability = context.catalog.find(Kind::capability, item)) {
      type.valid_capabilities.push_back(capability);
    }
  }
}

void read_relationship_type(Type& type, const Context& context) {
  const Item& written = type.written;
  check_keys(written, {"derived_from", "version", "properties", "attributes", "interfaces"},
             {"valid_target_types", "workflows"},
             {"valid_capability_types", "valid_target_node_types", "valid_source_node_types"});
  define_features(type.features, written, context);
  define_interfaces(type.features, written, context);
  read_valid_target_types(type, written["valid_target_types"], context);
  narrow(type.valid_capabilities, Kind::capability, written["valid_capability_types"], context);
  narrow(type.valid_targets, Kind::node, written["valid_target_node_types"], context);
  narrow(type.valid_sources, Kind::node, written["valid_source_node_types"], context);
}

void define_capability(Type& node, const Item& written, const Context& context) {
  const bool inherited = node.capabilities.contains(written.name()) || !node.features.complete;
  CapabilityDefinition& capability = node.capabilities[written.name()];
  if (!written.is_string())
    check_keys(written, {"type", "properties", "attributes"}, {"valid_source_types", "occurrences"},
               {"valid_source_node_types", "valid_relationship_types"});
  const Item named = written.is_string() ? written
                     : inherited         ? written["type"]
                                         : written.required("type");
  const Type* before = capability.type;
  if (!narrow(capability.type, context.catalog.find(Kind::capability, named), named))
    capability = {.type = capability.type};
  if (capability.type != before) {
    node.weight += capability.type->weight;
    if (!capability.type->valid_sources.empty())
      capability.valid_sources = capability.type->valid_sources;
    if (!capability.type->valid_relationships.empty())
      capability.valid_relationships = capability.type->valid_relationships;
  }
  if (written.is_map()) capability.refinements.push_back(written);
  capability.features = refined(capability.type, capability.refinements, context);
  narrow(capability.valid_sources, Kind::node, valid_sources_in(written), context);
  narrow(capability.valid_relationships, Kind::relationship, written["valid_relationship_types"],
         context);
  capability.occurrences = read_range(written["occurrences"]).value_or(capability.occurrences);
}

void define_wanted_capability(RequirementDefinition& requirement, const Item& written,
                              const Context& context) {
  const std::optional<std::string> name = written.text();
  if (!name) return;
  if (requirement.node != nullptr && !contains(*name, ".") &&
      context.catalog.lookup(Kind::capability, *name, written) == nullptr) {
    requirement.capability_name = *name;
  } else {
    narrow(requirement.capability, context.catalog.find(Kind::capability, written), written);
    requirement.capability_name.clear();
  }
}

void define_requirement(Type& node, const Item& written, const Context& context) {
  const bool inherited = node.requirements.contains(written.name()) || !node.features.complete;
  RequirementDefinition& requirement = node.requirements[written.name()];
  requirement.written = written;
  if (written.is_string()) return define_wanted_capability(requirement, written, context);
  if (!check_keys(written, {"capability", "node", "relationship", "node_filter"}, {"occurrences"},
                  {"count_range"}))
    return;
  narrow(requirement.node, context.catalog.find(Kind::node, written["node"]), written["node"]);
  if (!inherited && !written["capability"] && written["node"]) {
    bend(written, "no capability",
         fmt::format("requirement '{}' names no 'capability'", written.name()));
  } else {
    define_wanted_capability(
        requirement, inherited ? written["capability"] : written.required("capability"), context);
  }

  const Item relationship = written["relationship"];
  const Item named = !relationship.is_map() ? relationship
                     : inherited            ? relationship["type"]
                                            : relationship.required("type");
  if (!narrow(requirement.relationship, context.catalog.find(Kind::relationship, named), named))
    requirement.refinements.clear();
  if (relationship.is_map()) {
    check_keys(relationship, {"type", "properties", "attributes", "interfaces"});
    requirement.refinements.push_back(relationship);
    static_cast<void>(refined(requirement.relationship, requirement.refinements, context));
  }
  if (written["node_filter"]) requirement.filters.push_back(written["node_filter"]);

  const Item count = written[is_2(written) ? "count_range" : "occurrences"];
  const std::optional<Range> range = read_range(count);
  if (range && requirement.count && is_2(count) &&
      (range->least < requirement.count->least || range->most > requirement.count->most))
    count.error("'count_range' must lie within the inherited range");
  if (range) requirement.count = range;
}

void read_node_type(Type& type, const Context& context) {
  const Item& written = type.written;
  check_keys(written,
             {"derived_from", "version", "properties", "attributes", "capabilities", "requirements",
              "interfaces", "artifacts"},
             {"workflows"});
  define_features(type.features, written, context);
  define_interfaces(type.features, written, context);
  read_artifacts(type.artifacts, written, context);
  for (const Item& item : written["capabilities"].members()) define_capability(type, item, context);
  OrderedMap<bool> seen;
  for (const Item& item : named_items(written["requirements"])) {
    if (std::exchange(seen[item.name()], true))
      bend(item.key(), "requirement twice",
           fmt::format("requirement '{}' is defined twice", item.name()));
    define_requirement(type, item, context);
  }
}

/// For when every node type has been read.
void check_capability_names(const Type& type) {
  for (const auto& [name, requirement] : type.requirements) {
    const std::string& wanted = requirement.capability_name;
    if (wanted.empty() || !requirement.node->features.complete ||
        requirement.node->capabilities.contains(wanted))
      continue;
    (requirement.written.is_map() ? requirement.written["capability"] : requirement.written)
        .unknown("capability or capability type", wanted, requirement.node->capabilities);
  }
}

void read_group_type(Type& type, const Context& context) {
  const Item& written = type.written;
  check_keys(written, {"derived_from", "version", "properties", "attributes", "members"},
             {"interfaces", "capabilities", "requirements", "targets"});
  define_features(type.features, written, context);
  define_interfaces(type.features, written, context);
  narrow(type.valid_targets, Kind::node, written["members"], context);
}

void read_policy_type(Type& type, const Context& context) {
  const Item& written = type.written;
  check_keys(written, {"derived_from", "version", "properties", "targets", "triggers"});
  define_features(type.features, written, context);
  check_triggers(written["triggers"], context);
  Types targets;
  for (const Item& item : written["targets"].items()) {
    const Type* group = context.catalog.lookup(Kind::group, item.text().value_or(""), item);
    const Type* node = group != nullptr
                           ? context.catalog.lookup(Kind::node, item.text().value_or(""), item)
                           : context.catalog.find(Kind::node, item);
    if (group != nullptr) targets.push_back(group);
    if (node != nullptr) targets.push_back(node);
  }
  narrow(type.valid_targets, std::move(targets), written["targets"]);
}

void inherit(Type& type) {
  type.weight = type.written.node()->weight + (type.parent != nullptr ? type.parent->weight : 0);
  type.written.grow_plan(type.weight);
  if (type.parent == nullptr) return;
  Type own = *type.parent;
  own.name = type.name;
  own.written = type.written;
  own.parent = type.parent;
  own.weight = type.weight;
  type = std::move(own);
}

}  // namespace

void read_types(Context& context) {
  const Catalog& catalog = context.catalog;
  for (const Type* repository : catalog.in_order(Kind::repository)) read_repository(*repository);
  read_data_types(context);
  using Reader = void (*)(Type&, const Context&);
  for (const auto& [kind, read] :
       std::initializer_list<std::pair<Kind, Reader>>{{Kind::artifact, read_artifact_type},
                                                      {Kind::interface, read_interface_type},
                                                      {Kind::capability, read_capability_type},
                                                      {Kind::relationship, read_relationship_type},
                                                      {Kind::node, read_node_type},
                                                      {Kind::group, read_group_type},
                                                      {Kind::policy, read_policy_type}}) {
    for (Type* type : catalog.in_order(kind)) {
      inherit(*type);
      read(*type, context);
    }
  }
  for (const Type* function : catalog.in_order(Kind::function)) read_function(*function, context);
  for (const Type* type : catalog.in_order(Kind::node)) check_capability_names(*type);
  for (std::size_t kind = 0; kind < kind_count; ++kind) {
    for (const Type* type : catalog.in_order(static_cast<Kind>(kind))) {
      const Item version = type->written["version"];
      if (version && is_2(version))
        static_cast<void>(read_value(version, {.type = "version"}, "'version'", context));
    }
  }
}

Features refined(const Type* type, const std::vector<Item>& refinements, const Context& context) {
  if (type == nullptr) return {.complete = false};
  type->written.grow_plan(type->weight);
  Features features = type->features;
  for (const Item& written : refinements) {
    written.grow_plan(written.node()->weight);
    for (const Item& item : written["properties"].members()) {
      if (features.properties.contains(key_of(item)) || !features.complete) continue;
      if (!item["type"]) {
        item.key().unknown("property", item.name(), features.properties);
        features.properties.set(key_of(item), {.required = false});
      } else {
        bend(item.key(), "added property",
             fmt::format("'{}' has no property '{}' to refine", type->name, item.name()));
      }
    }
    define_features(features, written, context);
    define_interfaces(features, written, context);
  }
  return features;
}

}  // namespace tutti::tosca
