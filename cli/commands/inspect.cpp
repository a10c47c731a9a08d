// The commands that list what a manager holds.

#include <iterator>
#include <thread>

#include <fmt/format.h>

#include "cli/client/executions.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parser.hpp"
#include "cli/terminal/output.hpp"
#include "cli/views/events.hpp"
#include "cli/views/outputs.hpp"

namespace tutti::cli {
namespace {

/// A deployment's events, each given once.
class EventReader {
 public:
  EventReader(Client& client, const Arguments& arguments)
      : client_{client}, arguments_{arguments} {}

  /// Shows those that are new or, for --json, keeps them for the end.
  void catch_up() {
    constexpr std::size_t page_size = 10000;
    for (bool more = true; more && out().failure() == 0;) {
      Query query{{"deployment_id", arguments_.deployment},
                  {"_sort", "reported_timestamp"},
                  {"_range", fmt::format("_storage_id,{},", last_seen_ + 1)},
                  {"_size", std::to_string(page_size)}};
      if (arguments_.execution) query.emplace_back("execution_id", *arguments_.execution);
      List page = client_.list("/events", std::move(query));
      if (!page.empty()) last_seen_ = page.back()["_storage_id"].as_integer();
      more = page.size() == page_size;
      if (arguments_.json) {
        std::move(page.begin(), page.end(), std::back_inserter(kept_));
      } else {
        out().print(
            event_lines(page, arguments_.verbose ? EventDetail::all : EventDetail::history));
      }
    }
  }

  [[nodiscard]] const List& kept() const { return kept_; }

 private:
  Client& client_;
  const Arguments& arguments_;
  std::int64_t last_seen_ = 0;  ///< Not a count, since older events may be deleted meanwhile.
  List kept_;
};

bool is_busy(Client& client, const Arguments& arguments) {
  if (!client.others_run_workflows()) return false;
  if (!arguments.execution) return !unfinished_executions(client, arguments.deployment).empty();
  const std::optional<Value> execution = client.find(path_of("executions", *arguments.execution));
  return execution && !has_ended(*execution);
}

Lines instance_table(const List& instances) {
  Lines rows;
  for (const Value& instance : instances) {
    const Value& properties = instance["runtime_properties"];
    rows.push_back({{instance["id"].as_string(), Style::bold},
                    {instance["node_id"].as_string()},
                    instance_state(instance["state"].as_string()),
                    {properties.truthy() ? as_text(properties) : ""}});
  }
  return table({"INSTANCE", "NODE", "STATE", "RUNTIME PROPERTIES"}, std::move(rows));
}

Lines plugin_lines(const List& plugins) {
  Lines lines;
  for (const Value& plugin : plugins) {
    lines.push_back({{one_line(plugin["name"].as_string()), Style::bold},
                     {plugin["implementations"].truthy() ? "" : " (types only)", Style::dim}});
    for (const Value& name : plugin["implementations"].as_list()) {
      lines.push_back({{"  " + one_line(name.as_string())}});
    }
  }
  return lines;
}

}  // namespace

int events(const Arguments& arguments) {
  Client client{arguments};
  require_deployment(client, arguments.deployment);
  if (arguments.execution) (void)client.get(path_of("executions", *arguments.execution));
  EventReader reader{client, arguments};
  // Asked before each reading, since an execution's last event is stored before its end.
  while (arguments.follow && out().failure() == 0 && is_busy(client, arguments)) {
    reader.catch_up();
    std::this_thread::sleep_for(std::chrono::milliseconds{200});
  }
  reader.catch_up();
  if (arguments.json) out().print_json(reader.kept());
  return exit_success;
}

int instances(const Arguments& arguments) {
  Client client{arguments};
  require_deployment(client, arguments.deployment);
  const List items = client.list(
      "/node-instances",
      {{"deployment_id", arguments.deployment},
       {"_include", "id,node_id,index,host_id,state,runtime_properties,system_properties"},
       {"_sort", "node_id"},
       {"_sort", "index"}});
  print_result(arguments.json, items, arguments.json ? Lines{} : instance_table(items));
  return exit_success;
}

int outputs(const Arguments& arguments) {
  Client client{arguments};
  const std::string kind = arguments.capabilities ? "capabilities" : "outputs";
  const Value reply = client.get(path_of("deployments", arguments.deployment) + "/" + kind);
  print_result(arguments.json, reply[kind], value_lines(reply[kind].as_map()));
  return exit_success;
}

int plugins(const Arguments& arguments) {
  // A manager adds executors of its own, so one is asked, but the user's store is left alone.
  const TemporaryFolder scratch;
  Arguments elsewhere = arguments;
  if (daemon_url(arguments).empty()) elsewhere.data_dir = scratch.path();
  const List items = Client{elsewhere}.list("/plugins", {{"_include", "name,implementations"}});
  print_result(arguments.json, items, plugin_lines(items));
  return exit_success;
}

}  // namespace tutti::cli
