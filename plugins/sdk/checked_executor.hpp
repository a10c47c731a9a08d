#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "plugins/sdk/registry.hpp"

namespace tutti {

/// A node's operation before anything has run, so its values may still hold calls.
struct PlannedOperation {
  const Map& properties;
  const Map& inputs;
  std::size_t instances;  ///< Of the node, in the whole deployment.
};

/// An Executor that can foresee a failure, so that the workflow fails before any operation starts.
/// Either check may be left out, and gives an empty text if all is well.
struct CheckedExecutor {
  Executor run;
  std::function<std::string()> lacks;  ///< What this machine is missing, and how to get it.
  std::function<std::string(const PlannedOperation&)> objection;

  Outcome operator()(OperationContext& context) const { return run(context); }
};

}  // namespace tutti
