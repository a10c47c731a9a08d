#include "workflows/builtin/score.hpp"

#include <utility>

#include "core/error.hpp"
#include "workflows/builtin/workflows.hpp"

namespace tutti::builtin {
namespace {

void check_session(Progress& progress) {
  const Arguments arguments = progress.arguments();
  if (arguments.text("session_token").empty() != arguments.text("org_url").empty()) {
    throw invalid("give both of the parameters 'session_token' and 'org_url', or neither");
  }
}

Phases in_session(Phases phases) {
  phases.insert(phases.begin(), {.name = "check the session", .prepare = check_session});
  return phases;
}

}  // namespace

const Phases* find_score_workflow(std::string_view task) {
  static const OrderedMap<Phases> workflows{
      {"vcloud_plugin_common.workflows.install", in_session(install())},
      {"vcloud_plugin_common.workflows.uninstall", in_session(uninstall())},
  };
  return workflows.find(task);
}

Workflow with_session_parameters(Workflow workflow) {
  if (find_score_workflow(workflow.task) == nullptr) return workflow;
  for (const char* name : {"session_token", "org_url"}) {
    if (!workflow.parameters.contains(name)) workflow.parameters.set(name, {.required = false});
  }
  return workflow;
}

}  // namespace tutti::builtin
