// Commands that bring the records in line with the world, and run nothing.

#include <fmt/format.h>

#include "cli/client/blueprints.hpp"
#include "cli/client/client.hpp"
#include "cli/commands/operate.hpp"
#include "cli/local/store_checks.hpp"
#include "cli/local/values.hpp"
#include "cli/parser.hpp"
#include "cli/terminal/output.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::cli {
namespace {

/// A slip would leave the instance in a state that no workflow knows.
void check_state(const std::string& state) {
  const Strings states{"uninitialized", "initializing", "initial",  "creating", "created",
                       "configuring",   "configured",   "starting", "started",  "stopping",
                       "stopped",       "deleting",     "deleted",  "error"};
  if (contains(states, state)) return;
  throw WrongCall{fmt::format("--state takes one of {}, not '{}'", join(states, ", "), state)};
}

Map corrected(Map properties, const Arguments& arguments) {
  for (const std::string& key : arguments.unset) {
    if (!properties.contains(key)) throw not_found("runtime property", key);
    properties.erase(key);
  }
  // `key=value` keeps the type of what it replaces, and is otherwise text.
  const Map given = GivenValues{arguments.parameters}.typed([&properties](const std::string& key) {
    const Value& old = properties.get(key);
    return old.is_bool()      ? "boolean"
           : old.is_integer() ? "integer"
           : old.is_number()  ? "float"
                              : "string";
  });
  for (const auto& [key, value] : given) properties.set(key, value);
  return properties;
}

}  // namespace

int set_instance(const Arguments& arguments) {
  const bool has_properties = !arguments.parameters.empty() || !arguments.unset.empty();
  if (!arguments.state && !has_properties) throw WrongCall{"give --state, --set or --unset"};
  if (arguments.state) check_state(*arguments.state);

  require_store(arguments);
  Client client{arguments};
  const std::string path = path_of("node-instances", arguments.name);
  const Query deployment{{"deployment_id", arguments.deployment}};
  const Value instance = client.get(path, deployment);
  // With the version, an operation's write in the meantime is a conflict, and is not lost.
  Map change{{"version", instance["version"]}};
  if (arguments.state) change.set("state", *arguments.state);
  if (has_properties)
    change.set("runtime_properties", corrected(instance["runtime_properties"].as_map(), arguments));
  const Value changed = client.patch(path, change, deployment);
  print_result(
      arguments.json, changed,
      fmt::format("Corrected {}, which is {}.", arguments.name, text_of(changed["state"])));
  return exit_success;
}

int forget_deployment(const Arguments& arguments) {
  require_store(arguments);
  Client client{arguments};
  client.remove(path_of("deployments", arguments.deployment), {{"force", "true"}});
  delete_unused_blueprints(client, arguments.deployment);
  print_result(arguments.json, Map{{"deployment_id", arguments.deployment}},
               fmt::format("Forgot '{}'. Whatever it had created has not been touched.",
                           arguments.deployment));
  return exit_success;
}

}  // namespace tutti::cli
