#include "cli/workflow/session.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "cli/client/blueprints.hpp"
#include "cli/client/executions.hpp"
#include "cli/local/values.hpp"
#include "cli/parser.hpp"
#include "cli/terminal/signals.hpp"
#include "cli/views/names.hpp"
#include "cli/workflow/follow.hpp"
#include "cli/workflow/suggest.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/model/tosca.hpp"

namespace tutti::cli {
namespace {

constexpr std::array filters{"node_ids", "node_instance_ids", "type_names"};
/// With these an uninstall destroys or gives up more than it does by default.
constexpr std::array uninstall_switches{"recursive", "ignore_failure"};

/// Null leaves a setting to the manager or, on a resume, as it was.
Map with_limits(Map fields, const Arguments& arguments) {
  fields.set("task_retries", arguments.task_retries);
  fields.set("task_retry_interval", arguments.task_retry_interval);
  fields.set("subgraph_retries", arguments.subgraph_retries);
  fields.set("concurrency", arguments.concurrency);
  fields.set("wait_after_fail", arguments.wait_after_fail);
  return fields;
}

}  // namespace

bool is_partial(const Value& execution) {
  return std::any_of(filters.begin(), filters.end(),
                     [&](const char* filter) { return execution["parameters"][filter].truthy(); });
}

Session::Session(const Arguments& arguments, Afterwards afterwards)
    : arguments_{arguments},
      afterwards_{afterwards},
      client_{arguments, Client::Purpose::workflows} {}

Map Session::parameters_for(const std::string& workflow) {
  std::optional<Value> deployment;
  const auto declared = [&] {
    if (!deployment) {
      deployment =
          client_.get(path_of("deployments", arguments_.deployment), {{"_include", "workflows"}});
    }
    for (const Value& one : (*deployment)["workflows"].as_list()) {
      if (one["name"] == workflow) return one;
    }
    return Value{};
  };
  return GivenValues{arguments_.parameters}.typed(
      [&](const std::string& name) { return type_of(declared()["parameters"][name]); },
      [&] { return text_of(declared()["operation"]).starts_with(steps_task_prefix); });
}

Value Session::start(const std::string& workflow, const Map& parameters, const Map& fields) {
  Map request{{"deployment_id", arguments_.deployment},
              {"workflow_id", workflow},
              {"parameters", parameters},
              {"allow_custom_parameters", arguments_.allow_custom_parameters},
              {"ignore_availability", arguments_.force},
              {"queue", arguments_.queue},
              {"dry_run", arguments_.dry_run}};
  for (const auto& [name, value] : fields) request.set(name, value);
  return watch(submit("/executions", std::move(request)));
}

Value Session::submit(const std::string& path, Map fields) {
  const List unfinished = unfinished_executions(client_, arguments_.deployment);
  if (!unfinished.empty() && !client_.others_run_workflows() && !arguments_.alongside) {
    throw invalid(fmt::format("the {} was interrupted (execution {})\n"
                              "  To carry on with it: {}\n  To give it up:       {}",
                              execution_title(unfinished[0]), unfinished[0]["id"].as_string(),
                              suggest(arguments_, "resume"), suggest(arguments_, "cancel")),
                  "existing_running_execution_error");
  }
  fields.set("force", arguments_.alongside);
  fields.set("ignore_dependents", arguments_.force);
  count_stop_signals();
  return client_.post(path, with_limits(std::move(fields), arguments_));
}

Value Session::watch(const Value& execution, std::int64_t cursor) {
  if (execution["status"] == "queued") {
    say(fmt::format("The {} is queued behind another execution.", execution_title(execution)));
  }
  Value last = follow(client_, arguments_, execution, cursor);
  report(last);
  return last;
}

Value Session::resume(Value execution) {
  const std::string path = execution_path(execution);
  if (is_cancelling(execution) && !client_.others_run_workflows())
    execution = give_up(client_, execution);
  while (is_cancelling(execution)) execution = client_.get(path, {{"_wait", "10"}});
  const std::int64_t cursor = last_event(client_, execution);
  count_stop_signals();
  if (!has_ended(execution) && client_.others_run_workflows()) {
    say(fmt::format("Following the {}, which is under way.", execution_title(execution)));
    return watch(execution, cursor);
  }
  const char* action = arguments_.force && has_ended(execution) ? "force-resume" : "resume";
  return watch(client_.post(path, with_limits({{"action", action}}, arguments_)), cursor);
}

std::optional<Value> Session::left_unfinished(const std::string& workflow, const Map& parameters) {
  std::optional<Value> execution = current_execution(client_, arguments_.deployment);
  if (!execution || has_succeeded(*execution) || (*execution)["workflow_id"] != workflow ||
      (*execution)["is_dry_run"] != arguments_.dry_run) {
    return std::nullopt;
  }
  const auto is_left_out = [&](const char* name) {
    return (*execution)["parameters"][name].truthy() && !parameters.contains(name);
  };
  // Finishing a part would be reported as the whole.
  if (std::any_of(filters.begin(), filters.end(), is_left_out)) return std::nullopt;
  if (workflow == "uninstall" &&
      std::any_of(uninstall_switches.begin(), uninstall_switches.end(), is_left_out)) {
    return std::nullopt;
  }
  const auto is_same = [&](const Map::Entry& parameter) {
    return (*execution)["parameters"][parameter.first] == parameter.second;
  };
  return std::all_of(parameters.begin(), parameters.end(), is_same) ? execution : std::nullopt;
}

void Session::abandon_interrupted() {
  if (client_.others_run_workflows()) return;
  for (const Value& execution : unfinished_executions(client_, arguments_.deployment)) {
    say(fmt::format("Giving up the {}, which was interrupted.", execution_title(execution)));
    give_up(client_, execution);
  }
}

void Session::say(const std::string& message) {
  narration(arguments_).print(message);
}

void Session::report(const Value& execution) {
  const std::string title = execution_title(execution);
  if (has_succeeded(execution)) {
    const auto operations = static_cast<std::size_t>(execution["finished_operations"].as_integer());
    narration(arguments_)
        .print(Lines{{{"The " + title + " succeeded", Style::green},
                      {fmt::format(": {} in {}.", count_of(operations, "operation"),
                                   format_duration(current_time() - began_))}}});
  } else if (execution["status"] == "failed") {
    // Without an operation, it was the request that failed, and a resume would repeat that.
    const bool has_begun = execution["total_operations"].truthy();
    print_error(fmt::format("the {} failed\n  {}{}", title,
                            replace_all(trim(text_of(execution["error"])), "\n", "\n  "),
                            has_begun ? how_to_resume(execution) : ""));
  } else if (has_ended(execution)) {
    print_error(fmt::format("the {} was cancelled{}", title, how_to_resume(execution)));
  } else if (client_.is_embedded()) {
    print_error(
        fmt::format("the {} was stopped before its end{}", title, how_to_resume(execution)));
  } else {
    print_error(
        fmt::format("stopped following the {}, which goes on in the daemon\nTo follow it: {}",
                    title, suggest(arguments_, "events --follow")));
  }
}

std::string Session::how_to_resume(const Value& execution) {
  const std::string label = "\nTo resume: ";
  if (afterwards_ == Afterwards::nothing || is_partial(execution)) {
    return label + suggest_resume(client_, arguments_, execution);
  }
  std::string command = suggest(arguments_, "uninstall");
  for (const char* name : uninstall_switches) {
    if (execution["parameters"][name].truthy()) command += fmt::format(" -p {}=true", name);
  }
  return label + command;
}

int Session::finish(const Value& execution) {
  if (arguments_.json) {
    out().print_json(Map{{"deployment_id", arguments_.deployment}, {"execution", execution}});
  }
  return execution.is_null() || has_succeeded(execution) ? exit_success : exit_failure;
}

}  // namespace tutti::cli
