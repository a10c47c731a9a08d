#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ordered_map.hpp"
#include "core/value.hpp"

// What a blueprint means, with imports, types and inheritance resolved away. Intrinsic functions
// stay in values as they were written: a map with one key.

namespace tutti {

struct Operation {
  std::string plugin;  ///< The blueprint's name for it: "openstack".
  std::string task;    ///< What an executor is registered under: "nova_plugin.server.create".
  Map inputs;
  std::string executor;            ///< "auto", "host_agent" or "central_deployment_agent".
  std::optional<int> max_retries;  ///< -1 is unlimited.
  std::optional<double> retry_interval;
  std::optional<double> timeout;
  std::optional<bool> timeout_recoverable;

  bool operator==(const Operation&) const = default;
};

/// By full name ("cloudify.interfaces.lifecycle.create"); only those with an implementation.
using Operations = OrderedMap<Operation>;

struct Relationship {
  std::string type;
  Strings type_hierarchy;  ///< From the root type to `type`.
  std::string target;      ///< A node's name.
  bool contained = false;  ///< The source lives inside the target.
  Map properties;
  Operations source_operations;
  Operations target_operations;
};

/// How many instances a node or a scaling group has in each of its containers. Until inputs are
/// bound, each may be a function call; afterwards each is an integer.
struct InstanceCount {
  Value current = 1;
  Value minimum = 0;
  Value maximum = -1;  ///< -1 is unbounded.
  Value declared;      ///< What `current` was before the first scaling; null until then.
};

struct Node {
  std::string name;
  std::string type;
  Strings type_hierarchy;
  Map properties;
  std::optional<std::string> host;  ///< A host's is its own name.
  InstanceCount count;
  Operations operations;
  /// "create" to its full name, where only one of the node's interfaces has that name. Only
  /// operations with an implementation are listed.
  OrderedMap<std::string> short_operation_names;
  std::vector<Relationship> relationships;  ///< In blueprint order.
};

struct Constraint {
  std::string name;  ///< "in_range"
  Value argument;
  std::string error_message;
};

/// The declaration of an input, a workflow parameter or a field of a data type.
struct Parameter {
  std::string type;  ///< Empty when anything goes.
  std::string item_type;
  std::optional<Value> default_value;
  bool required = true;
  bool hidden = false;
  std::string description;
  std::string display_label;
  Map display;
  std::vector<Constraint> constraints;
};

using Parameters = OrderedMap<Parameter>;

/// An output or a capability.
struct Output {
  Value value;
  std::string description;
};

struct Workflow {
  std::string plugin;
  std::string task;  ///< "cloudify.plugins.workflows.install"
  Parameters parameters;
  bool is_cascading = false;
  Map availability_rules;
};

struct Group {
  Strings members;  ///< Nodes and groups.
  Map policies;
};

struct ScalingGroup {
  Strings members;  ///< Nodes and scaling groups, less those contained in another member.
  InstanceCount count;
};

struct Plan {
  std::string dialect;  ///< "cloudify_dsl_1_4"
  std::string description;
  Map metadata;
  Parameters inputs;
  OrderedMap<Parameters> data_types;  ///< Each with its inherited fields.
  OrderedMap<Node> nodes;
  OrderedMap<Output> outputs;
  OrderedMap<Output> capabilities;
  OrderedMap<Workflow> workflows;
  OrderedMap<Group> groups;
  OrderedMap<ScalingGroup> scaling_groups;
  OrderedMap<List> labels;  ///< For deployments; a value may be a function call.
  OrderedMap<List> blueprint_labels;

  // Sections that are checked and reported but mean nothing to the engine, as they were written.
  Map plugins;
  Map policies;
  Map policy_types;
  Map policy_triggers;
  Map deployment_settings;
  Map resource_tags;

  /// Every namespace in use, to the id of the blueprint imported under it, or to "" for a file.
  /// The script path "NS--scripts/a.sh" is found through it.
  OrderedMap<std::string> namespaces;

  // Set when inputs are bound.
  Map input_values;
  bool runtime_only_evaluation = false;
};

}  // namespace tutti
