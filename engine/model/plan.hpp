#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ordered_map.hpp"
#include "core/value.hpp"

// What a blueprint means, with imports, types and inheritance resolved away. Intrinsic functions
// stay in values as they were written: a map with one key. tosca.hpp says how a TOSCA template
// fills it in.

namespace tutti {

/// A file that belongs to a node, or implements an operation.
struct Artifact {
  Strings type_hierarchy;  ///< Empty if it has no type.
  std::string file;        ///< From the blueprint's root, or a URL; empty if it has none.
  std::string deploy_path;
  std::string checksum;
  std::string checksum_algorithm;
  Map properties;

  bool operator==(const Artifact&) const = default;
};

struct Operation {
  std::string plugin;  ///< The blueprint's name for it: "openstack".
  std::string task;    ///< What an executor is registered under: "nova_plugin.server.create".
  Map inputs;
  std::string executor;            ///< "auto", "host_agent" or "central_deployment_agent".
  std::optional<int> max_retries;  ///< -1 is unlimited.
  std::optional<double> retry_interval;
  std::optional<double> timeout;
  std::optional<bool> timeout_recoverable;

  std::vector<Artifact> artifacts;  ///< The implementation, then its dependencies.
  std::string host;                 ///< "SELF", "HOST", "SOURCE", "TARGET" or "ORCHESTRATOR".
  /// The attribute that each output goes to, as the arguments of a `get_attribute`.
  OrderedMap<List> outputs;

  bool operator==(const Operation&) const = default;
};

/// By full name ("cloudify.interfaces.lifecycle.create"); only those with an implementation.
using Operations = OrderedMap<Operation>;

struct Constraint {
  std::string name;  ///< "in_range"
  Value argument;
  std::string error_message;
};

/// A TOSCA type, as one definition narrows it.
struct ValueSchema {
  std::string type;                ///< Built in, or one of `Plan::value_types`; empty for anything.
  std::vector<ValueSchema> key;    ///< At most one: for the keys of a map.
  std::vector<ValueSchema> entry;  ///< At most one: for the entries of a list or a map.
  List validations;                ///< Calls that must be true of the value.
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
  std::optional<ValueSchema> schema;  ///< Judges the value in place of the types and constraints.
};

using Parameters = OrderedMap<Parameter>;

/// A TOSCA data type, with all that it inherits.
struct ValueType {
  ValueSchema
      base;  ///< Its `type` is the built-in one that it derives from; empty if it has fields.
  Parameters fields;

  // For the base "scalar", whose `entry` is the schema of its number.
  Map units;  ///< Each, with every prefix, to its multiplier.
  std::string canonical_unit;
};

/// What a node offers to the requirements of others.
struct NodeCapability {
  Strings type_hierarchy;
  Map properties;
  Map attributes;
  Parameters declarations;          ///< As a node's.
  std::optional<int> most_sources;  ///< How many requirements may lead here, if that is limited.
};

struct Relationship {
  std::string type;
  Strings type_hierarchy;  ///< From the root type to `type`.
  std::string target;      ///< A node's name.
  bool contained = false;  ///< The source lives inside the target.
  Map properties;
  Operations source_operations;
  Operations target_operations;

  std::string name;           ///< The requirement that it fulfils.
  std::string template_name;  ///< Of the relationship template, if it has one.
  std::string capability;     ///< One of the target's; empty if it leads to the node itself.
  Map capability_properties;  ///< Given with the requirement, over the capability's own.
  Map attributes;
  bool hosted = false;  ///< The source runs on the target's host.

  // Which of the target's instances each source instance is linked to. Each may hold calls.
  Value count;            ///< How many; null is all.
  Value target_index;     ///< Which one, from 0; null leaves the choice.
  Map allocation;         ///< What each link takes of the capability's properties.
  Value filter;           ///< A call that must be true of each link; null passes all.
  bool optional = false;  ///< Fewer than `count` will do.
};

/// A requirement whose target is chosen when inputs are bound. It then becomes a relationship.
struct OpenRequirement {
  struct Candidate {
    std::string node;
    std::string capability;
  };

  Relationship relationship;          ///< All but its `target` and `capability`.
  std::vector<Candidate> candidates;  ///< Those whose types fit, in the template's order.
  std::string wanted;                 ///< For messages: "a node of type Database".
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

  Map attributes;  ///< What each reads as until a runtime property of its name is set.
  OrderedMap<NodeCapability> capabilities;
  OrderedMap<Artifact> artifacts;
  std::vector<OpenRequirement> open_requirements;

  // Of what holds calls, to judge it once inputs are bound.
  Parameters declarations;                    ///< Of properties.
  OrderedMap<Parameters> input_declarations;  ///< By operation.
  Parameters count_declarations;              ///< Of the number of targets, by requirement.

  /// Of the attributes that outputs are mapped to, by attribute_key.
  OrderedMap<ValueSchema> attribute_types;
};

/// An output or a capability.
struct Output {
  Value value;
  std::string description;
};

struct StepActivity {
  std::string kind;  ///< "set_state", "call_operation", "delegate" or "inline".
  std::string name;  ///< The state, the operation's full name or the workflow.
  Map inputs;
};

/// What must be true of each instance of a node or a group, or of one of its requirements' links.
struct Precondition {
  std::string target;  ///< Empty for a call that is made once, with no SELF.
  std::string relationship;
  Value clause;
};

struct WorkflowStep {
  std::string target;        ///< A node or a group.
  std::string relationship;  ///< One of the node's requirements, whose operations are meant.
  std::string host;          ///< "SOURCE" or "TARGET": the end of it that the step is for.
  Value filter;              ///< A call; an instance of which it is false is passed over.
  std::vector<StepActivity> activities;
  Strings on_success;
  Strings on_failure;
};

struct Workflow {
  std::string plugin;
  std::string task;  ///< "cloudify.plugins.workflows.install"
  Parameters parameters;
  bool is_cascading = false;
  Map availability_rules;

  // Of a workflow that the blueprint spells out.
  std::string description;
  std::vector<Precondition> preconditions;
  OrderedMap<WorkflowStep> steps;
  OrderedMap<List> outputs;  ///< As an operation's; fed by the outputs of the same name.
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

  std::string lifecycle;  ///< Names the table of operations and states: "tosca", or empty.
  OrderedMap<ValueType> value_types;
  Strings obstacles;  ///< Why a blueprint that is valid cannot be deployed as it stands.

  // Set when inputs are bound.
  Map input_values;
  bool runtime_only_evaluation = false;
};

}  // namespace tutti
