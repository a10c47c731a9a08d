#pragma once

#include <string>
#include <vector>

#include "plugins/sdk/context.hpp"
#include "plugins/sdk/outcome.hpp"

// What a TOSCA template says beyond properties. It serves the built-in executors, and is not among
// the installed headers.

namespace tutti {

struct ArtifactInfo {
  std::string name;  ///< Empty for one that is not a node's.
  Strings type_hierarchy;
  std::string file;  ///< For OperationContext::resource, or a URL; empty if it has none.
  std::string deploy_path;
  std::string checksum;
  std::string checksum_algorithm;
  Map properties;       ///< With functions evaluated.
  bool remove = false;  ///< From `deploy_path`, once the operation has ended.
};

struct CapabilityInfo {
  std::string name;  ///< Empty if there is no such capability.
  std::string type;
  Map properties;
  Map attributes;
};

struct RelationshipInfo {
  std::string name;  ///< The requirement's.
  std::string type;
  Map properties;
  CapabilityInfo capability;  ///< The target's, under what the requirement itself gives.
};

/// How the template implements the operation.
struct Implementation {
  std::vector<ArtifactInfo> artifacts;  ///< The one to run, then its dependencies.
  /// Those that the inputs name with `get_artifact`, each with the `deploy_path` asked for there.
  std::vector<ArtifactInfo> requested;
  Strings path_inputs;  ///< The inputs that are the name of one of those, and nothing else.
  std::string host;     ///< Its `operation_host`, or empty.
  Strings outputs;      ///< Those that are mapped, or that a function reads.
};

/// Values have their functions evaluated. Attributes are read as they were last stored. A method
/// that cannot do its work throws Error.
class ModelContext {
 public:
  virtual ~ModelContext() = default;

  /// As `get_attribute` reads it: the runtime property, else what the template gives, else null.
  [[nodiscard]] virtual Value attribute(const InstanceContext& instance,
                                        const std::string& name) = 0;
  [[nodiscard]] virtual CapabilityInfo capability(const InstanceContext& instance,
                                                  const std::string& name) = 0;
  [[nodiscard]] virtual std::vector<ArtifactInfo> artifacts(const InstanceContext& instance) = 0;

  /// The ids of all the instances of its node.
  [[nodiscard]] virtual Strings siblings(const InstanceContext& instance) = 0;
  /// The node that it is directly hosted on; empty if there is none.
  [[nodiscard]] virtual std::string hosting_node(const InstanceContext& instance) = 0;

  /// The one whose operation this is.
  [[nodiscard]] virtual RelationshipInfo relationship() = 0;

  [[nodiscard]] virtual Implementation implementation() = 0;
  /// Each goes where the template maps it, or else to the attribute of its own name. It is an error
  /// if there is no such attribute, or if an output that is mapped is missing.
  virtual void store_outputs(const Map& outputs) = 0;
};

/// An OperationContext that has a model is also this.
class ModelSource {
 public:
  virtual ~ModelSource() = default;
  [[nodiscard]] virtual ModelContext& model() = 0;
};

/// Throws Error for a context that has none.
[[nodiscard]] ModelContext& model_of(OperationContext& context);

/// Waits as the inputs `task_retries` and `task_retry_interval` ask: so many polls, so many seconds
/// apart, 10 and 10 by default.
[[nodiscard]] Outcome poll_again(const OperationContext& context, std::string waiting_for);

}  // namespace tutti
