#pragma once

#include <string_view>

#include "engine/model/plan.hpp"
#include "workflows/builtin/phases.hpp"

// The vCloud plugin's scoreinstall and scoreuninstall: install and uninstall in a session that the
// caller has opened. The plugin's executors find it among the execution's parameters.

namespace tutti::builtin {

/// Null if `task` is neither.
[[nodiscard]] const Phases* find_score_workflow(std::string_view task);

/// `workflow`, with the session's parameters if it takes them: the plugin's file declares none.
[[nodiscard]] Workflow with_session_parameters(Workflow workflow);

}  // namespace tutti::builtin
