#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/plan.hpp"
#include "engine/tosca/grammar.hpp"
#include "engine/tosca/shared.hpp"

// TOSCA's types, each with all that it inherits. A template starts as a copy of its type's
// definitions, and its assignments are laid over them.

namespace tutti::tosca {

/// What a file can define, in the order in which the definitions are read.
enum class Kind {
  repository,
  data,
  artifact,
  function,
  interface,
  capability,
  relationship,
  node,
  group,
  policy
};

inline constexpr std::size_t kind_count = 10;

/// "node_types"
[[nodiscard]] std::string_view section_of(Kind kind);
/// "node type"
[[nodiscard]] std::string_view noun_of(Kind kind);

struct Type;
using Types = std::vector<const Type*>;

/// Of a property, an attribute or a parameter.
struct Definition {
  /// Where the value comes from. A later one prevails.
  enum class Origin { none, by_default, assigned, fixed };

  ValueSchema schema;
  bool required = true;
  Origin origin = Origin::none;
  Value value;
  Item value_at;
  Item written;

  [[nodiscard]] bool has_value() const { return origin != Origin::none; }
};

using Definitions = OrderedMap<Definition>;

struct ArtifactDefinition {
  Artifact artifact;
  Definitions properties;
  Item file;
  bool missing = false;  ///< The file is a local one, and is not there.
  std::string text;      ///< If it is only a string: a path, an artifact's name or a task.
};

using Artifacts = OrderedMap<ArtifactDefinition>;

struct Implementation {
  std::vector<ArtifactDefinition> artifacts;  ///< The primary one first; empty if there is none.
  std::optional<double> timeout;
  std::string host;
};

struct OperationDefinition {
  Implementation implementation;
  Definitions inputs;
  OrderedMap<Item> outputs;  ///< Each one's path to an attribute.
};

struct Interface {
  const Type* type = nullptr;
  Definitions inputs;
  OrderedMap<OperationDefinition> operations;
  OrderedMap<OperationDefinition> notifications;
};

using Interfaces = OrderedMap<Interface>;

/// What nodes, relationships and capabilities have in common.
struct Features {
  Definitions properties;
  Definitions attributes;
  Shared<Interfaces> interfaces;  ///< Large, and most templates leave them as they are.
  /// False after an error in a type's ancestry: nothing follows from what it lacks.
  bool complete = true;
};

struct CapabilityDefinition {
  const Type* type = nullptr;
  Features features;
  Types valid_sources;
  Types valid_relationships;
  Range occurrences;
  std::vector<Item> refinements;  ///< From the oldest; they apply again if the type is narrowed.
};

struct RequirementDefinition {
  const Type* capability = nullptr;
  std::string capability_name;  ///< In place of a type.
  const Type* node = nullptr;
  const Type* relationship = nullptr;
  std::vector<Item> refinements;  ///< Of the relationship, from the oldest.
  std::vector<Item> filters;
  std::optional<Range> count;
  Item written;
};

struct Type {
  Kind kind = Kind::node;
  std::string name;  ///< A data type's is unique, and is its key in Plan::value_types.
  Item written;
  const Type* parent = nullptr;
  std::size_t weight = 0;  ///< What a copy of it costs, in the units of yaml::weight_of.

  Features features;
  ValueType data;
  Interface interface;
  OrderedMap<CapabilityDefinition> capabilities;
  OrderedMap<RequirementDefinition> requirements;
  Artifacts artifacts;

  // Where empty, every type is valid.
  Types valid_sources;
  Types valid_targets;  ///< Also a group's members.
  Types valid_capabilities;
  Types valid_relationships;

  [[nodiscard]] bool is_normative() const { return written.unit().base_types; }
  /// Whether it is `other` or derives from it. True, too, if an error leaves that open.
  [[nodiscard]] bool is_a(const Type& other) const;
  /// The same for any of `valid`, or true if that is empty.
  [[nodiscard]] bool is_any(const Types& valid) const;
  /// From the root type to this one.
  [[nodiscard]] Strings hierarchy() const;
};

/// "'A' or 'B'"
[[nodiscard]] std::string names_of(const Types& types);

}  // namespace tutti::tosca
