#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "engine/tosca/catalog.hpp"

namespace tutti::tosca {

struct NodeTemplate;

/// A node template's or a relationship template's text: what it copies, then its own.
struct Layers {
  std::vector<Item> all;

  /// From the last layer that has the key.
  [[nodiscard]] Item operator[](std::string_view key) const;
  [[nodiscard]] const Item& own() const { return all.back(); }
};

/// A requirement of one node, as the checks of paths and workflows see it.
struct Link {
  std::string name;
  const NodeTemplate* source = nullptr;
  const NodeTemplate* target = nullptr;  ///< Null while it is open.
  std::string capability;
  const Type* type = nullptr;
  Shared<Interfaces> interfaces;
};

struct NodeTemplate {
  Layers written;
  const Type* type = nullptr;  ///< Null after an error.
  Strings directives;          ///< Of "create", "select" and "substitute", in order of preference.
  Shared<Interfaces> interfaces;
  std::vector<const Link*> links;
  Node node;

  [[nodiscard]] bool is_complete() const { return type != nullptr && type->features.complete; }
};

struct RelationshipTemplate {
  Layers written;
  const Type* type = nullptr;
};

/// What the calls in a value may refer to.
struct Scope {
  const NodeTemplate* node = nullptr;       ///< SELF, unless there is a link.
  const Link* link = nullptr;               ///< SELF.
  const Definitions* parameters = nullptr;  ///< A workflow's, which get_input reads too.
  bool self_varies = false;                 ///< SELF is some member of a group, or the like.
};

/// A value in the place where it is used. A type's default has one for each node.
struct Use {
  Item written;
  Scope scope;
  std::string type;  ///< Of the property or the operation's input that takes it.
  bool is_input = false;
};

/// How a service stands in for a node.
struct Mapping {
  struct Part {
    std::string node;
    std::string name;  ///< Of its capability or requirement; empty for a node left to `select`.
    Relationship relationship;  ///< What fulfils that requirement, less its target.
  };
  struct Requirement {
    std::string name;
    std::int64_t count = 1;  ///< How many of the node's assignments of that name it takes.
    std::vector<Part> parts;
  };
  struct Attribute {
    std::string capability;  ///< Empty for one of the node's own.
    std::string name;
    Value value;
  };

  const Type* node_type = nullptr;
  Value filter;
  OrderedMap<List> inputs;  ///< Each one's path from the node to a property.
  std::vector<Attribute> attributes;
  OrderedMap<Part> capabilities;
  std::vector<Requirement> requirements;
};

/// One `topology_template` or `service_template`. Its parts point at one another, so it stays put.
struct Service {
  explicit Service(const Item& topology) : written{topology} {}
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;

  /// Keeps `value` for check_references, which needs the whole service.
  void use(const Item& value, const Scope& scope);
  void use(const Definitions& definitions, const Scope& scope);
  void use(const Features& features, const Scope& scope);

  Item written;
  Definitions inputs;
  OrderedMap<NodeTemplate> nodes;
  /// The positions in `nodes`, in one rising list for each type.
  std::vector<std::vector<std::size_t>> nodes_by_type;
  OrderedMap<RelationshipTemplate> relationships;
  std::deque<Link> links;
  OrderedMap<const Type*> group_types;
  OrderedMap<Group> groups;
  Map policies;
  /// What has no instance: groups, policies, and relationship templates until they are used.
  OrderedMap<Features> constants;
  OrderedMap<Output> outputs;
  OrderedMap<Definitions> workflow_inputs;
  OrderedMap<Workflow> workflows;
  std::optional<Mapping> mapping;
  std::string obstacle;  ///< Why it cannot be deployed, though it is valid.

  std::vector<Use> values;  ///< Those that hold calls.
  std::vector<Use> attribute_paths;
};

void read_service(Service& service, const Context& context);

}  // namespace tutti::tosca
