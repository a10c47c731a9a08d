// The commands that start, resume and cancel any execution.

#include <fmt/format.h>

#include "cli/client/blueprints.hpp"
#include "cli/client/executions.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parser.hpp"
#include "cli/terminal/output.hpp"
#include "cli/views/names.hpp"
#include "cli/workflow/session.hpp"
#include "cli/workflow/suggest.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::cli {
namespace {

Value chosen_execution(Client& client, const Arguments& arguments) {
  require_deployment(client, arguments.deployment);
  if (arguments.execution) {
    Value execution = client.get(path_of("executions", *arguments.execution));
    if (execution["deployment_id"] == arguments.deployment) return execution;
    throw invalid(fmt::format("execution {} is not one of deployment '{}'", *arguments.execution,
                              arguments.deployment));
  }
  if (auto execution = current_execution(client, arguments.deployment))
    return std::move(*execution);
  throw invalid(fmt::format("no workflow has run on deployment '{}'", arguments.deployment));
}

Value request_cancel(Client& client, const Arguments& arguments, const Value& execution) {
  if (!has_ended(execution) && !client.others_run_workflows()) {
    // It takes a scheduler to end an execution, and the one that ran this has gone.
    Client owner{arguments, Client::Purpose::workflows};
    return give_up(owner, execution);
  }
  const char* action = arguments.kill ? "kill" : arguments.force ? "force-cancel" : "cancel";
  const std::string path = execution_path(execution);
  const Value reply = client.post(path, Map{{"action", action}});
  return has_ended(reply) ? reply : client.get(path, {{"_wait", "30"}});
}

}  // namespace

int run(const Arguments& arguments) {
  Session session{arguments};
  return session.finish(
      session.start(arguments.workflow, session.parameters_for(arguments.workflow)));
}

int resume(const Arguments& arguments) {
  Session session{arguments};
  const Value execution = chosen_execution(session.client(), arguments);
  if (has_succeeded(execution)) {
    session.say(fmt::format("Nothing to resume: the {} succeeded.", execution_title(execution)));
    return session.finish(execution);
  }
  const Value resumed = session.resume(execution);
  if (has_succeeded(resumed) && resumed["workflow_id"] == "update") {
    delete_unused_blueprints(session.client(), arguments.deployment);
  }
  return session.finish(resumed);
}

int cancel(const Arguments& arguments) {
  Client client{arguments};
  Value execution = chosen_execution(client, arguments);
  // A kill still has work to do after a cancel, which leaves operations running.
  if (has_ended(execution) && !(arguments.kill && execution["status"] == "cancelled")) {
    throw invalid(fmt::format("nothing to cancel: the {} has ended as {}",
                              execution_title(execution), execution_status(execution, true).text));
  }
  execution = request_cancel(client, arguments, execution);
  if (arguments.json) {
    out().print_json(Map{{"deployment_id", arguments.deployment}, {"execution", execution}});
    return exit_success;
  }
  out().print(fmt::format("The {} is {}.", execution_title(execution),
                          execution_status(execution, true).text));
  const std::size_t running = activity_of(client, execution, 1).running.total;
  if (running > 0 && !arguments.kill && client.others_run_workflows()) {
    out().print(fmt::format("{} may still finish. To kill: {}",
                            count_of(running, "running operation"),
                            suggest(arguments, "cancel --kill")));
  }
  out().print("To resume: " + suggest_resume(client, arguments, execution));
  return exit_success;
}

}  // namespace tutti::cli
