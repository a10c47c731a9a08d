#pragma once

#include "plugins/script/script.hpp"
#include "plugins/sdk/outcome.hpp"

namespace tutti {

class CtxSession;

/// What a process of this runner inherits. Another user's runner adds its own variables.
[[nodiscard]] Variables variables_for(const Runner& runner);

/// Runs `spec` on this machine, with `variables` as its environment and the means to call `ctx`.
[[nodiscard]] ProcessExit run_with_ctx(const Runner& runner, ProcessSpec spec, Variables variables,
                                       CtxSession& session, ProcessWatcher watcher);

/// One attempt at an operation, on this machine.
[[nodiscard]] Outcome run_script_here(OperationContext& context, const Runner& runners,
                                      Script script);

}  // namespace tutti
