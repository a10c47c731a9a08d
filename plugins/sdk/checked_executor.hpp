#pragma once

#include <functional>
#include <string>

#include "plugins/sdk/registry.hpp"

namespace tutti {

/// An Executor that needs something of this machine. While that is missing, a workflow of a
/// deployment that uses it fails before any operation starts.
struct CheckedExecutor {
  Executor run;
  std::function<std::string()> lacks;  ///< What is missing, and how to get it; empty if nothing.

  Outcome operator()(OperationContext& context) const { return run(context); }
};

}  // namespace tutti
