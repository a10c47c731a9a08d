// The commands that make a deployment and take it away again.

#include <set>

#include <fmt/format.h>

#include "cli/client/changes.hpp"
#include "cli/client/executions.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parser.hpp"
#include "cli/views/outputs.hpp"
#include "cli/workflow/follow.hpp"
#include "cli/workflow/session.hpp"
#include "cli/workflow/suggest.hpp"
#include "core/some_of.hpp"

namespace tutti::cli {
namespace {

void refuse_changes(Client& client, const Arguments& arguments, const Changes& changes) {
  // Inputs are left out: they may be passwords.
  const std::string update =
      suggest(arguments, "update " + shell_word(arguments.path)) +
      (arguments.main_file.empty() ? "" : " -n " + shell_word(arguments.main_file)) +
      (arguments.inputs.empty() ? "" : " -i ...");
  if (changes.material.empty()) {
    if (changes.other_files.empty()) return;
    print_warning(
        fmt::format("deployment '{}' keeps its own, older copy of {}\n  To replace it: {}",
                    arguments.deployment, some_of(changes.other_files, 3), update));
    return;
  }
  std::string message = fmt::format(
      "deployment '{}' exists, and this has changed since it was made: {}\n"
      "  To apply the change: {}\n  To start afresh:     {}",
      arguments.deployment, some_of(changes.material, 3), update, suggest(arguments, "uninstall"));
  const std::optional<Value> last = current_execution(client, arguments.deployment);
  if (last && !has_succeeded(*last))
    message += "\n  To carry on as it was: " + suggest(arguments, "resume");
  throw conflict(message);
}

struct Deployed {
  Value deployment;
  bool is_new = false;
};

/// Creates the deployment, or finds that it was made of this blueprint and these inputs.
Deployed deploy(Client& client, const Arguments& arguments) {
  const std::string path = path_of("deployments", arguments.deployment);
  const GivenValues given{arguments.inputs};
  const Package package{arguments};
  if (std::optional<Value> existing = client.find(path)) {
    refuse_changes(client, arguments, find_changes(client, *existing, package, given));
    return {std::move(*existing)};
  }
  Upload upload{client, package,
                arguments.blueprint_id.value_or(new_blueprint_id(arguments.deployment))};
  upload.print_warnings();
  Value deployment =
      client.put(path, Map{{"blueprint_id", upload.id()},
                           {"inputs", typed_inputs(client, given, upload.id())},
                           {"runtime_only_evaluation", arguments.runtime_only_evaluation}});
  upload.keep();
  return {std::move(deployment), true};
}

/// Outputs may hold secrets, so they stay out of the logs that plain lines go to.
void show_outputs(Client& client, const Arguments& arguments) {
  if (arguments.json || arguments.dry_run || !out().is_terminal()) return;
  const Value reply = client.get(path_of("deployments", arguments.deployment) + "/outputs");
  out().print(value_lines(reply["outputs"].as_map()));
}

std::set<std::string> deployment_names(Client& client) {
  std::set<std::string> names;
  for (const Value& deployment : client.list("/deployments", {{"_include", "id"}})) {
    names.insert(deployment["id"].as_string());
  }
  return names;
}

/// With the blueprints that were uploaded for it, and for the children that go with it.
void delete_deployment(Client& client, const Arguments& arguments, bool recursive) {
  std::set<std::string> deleted{arguments.deployment};
  if (recursive) deleted.merge(deployment_names(client));
  client.remove(
      path_of("deployments", arguments.deployment),
      {{"force", arguments.force ? "true" : "false"}, {"recursive", recursive ? "true" : "false"}});
  if (recursive) {
    for (const std::string& name : deployment_names(client)) deleted.erase(name);
  }
  for (const std::string& name : deleted) delete_unused_blueprints(client, name);
}

}  // namespace

int create(const Arguments& arguments) {
  Client client{arguments};
  const Deployed deployed = deploy(client, arguments);
  print_result(arguments.json, deployed.deployment,
               deployed.is_new
                   ? fmt::format("Created deployment '{}'.", arguments.deployment)
                   : fmt::format("Deployment '{}' exists already.", arguments.deployment));
  return exit_success;
}

int install(const Arguments& arguments) {
  Session session{arguments};
  const Deployed deployed = deploy(session.client(), arguments);
  const Map parameters = session.parameters_for("install");
  Value execution;
  if (const auto unfinished = session.left_unfinished("install", parameters)) {
    execution = session.resume(*unfinished);
  } else if (!deployed.is_new && !arguments.force &&
             deployed.deployment["installation_status"] == "active" &&
             unfinished_executions(session.client(), arguments.deployment).empty()) {
    session.say(fmt::format("Deployment '{}' is already installed.", arguments.deployment));
  } else {
    execution = session.start("install", parameters);
  }
  if (execution.is_null() || has_succeeded(execution)) show_outputs(session.client(), arguments);
  return session.finish(execution);
}

int uninstall(const Arguments& arguments) {
  const bool keep = arguments.keep || arguments.dry_run;
  Session session{arguments,
                  keep ? Session::Afterwards::nothing : Session::Afterwards::delete_deployment};
  const Map parameters = session.parameters_for("uninstall");
  Value execution;
  if (const auto unfinished = session.left_unfinished("uninstall", parameters)) {
    execution = session.resume(*unfinished);
  } else {
    if (!arguments.dry_run) session.abandon_interrupted();
    // The rules bar it when nothing is installed, and then it has nothing to do.
    execution = session.start("uninstall", parameters, {{"ignore_availability", true}});
  }
  if (has_succeeded(execution) && !keep && !is_partial(execution)) {
    delete_deployment(session.client(), arguments, execution["parameters"]["recursive"] == true);
    session.say(fmt::format("Deleted deployment '{}'.", arguments.deployment));
  }
  return session.finish(execution);
}

}  // namespace tutti::cli
