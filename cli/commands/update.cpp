#include "cli/client/blueprints.hpp"
#include "cli/client/executions.hpp"
#include "cli/commands/commands.hpp"
#include "cli/parser.hpp"
#include "cli/terminal/output.hpp"
#include "cli/views/diff.hpp"
#include "cli/workflow/session.hpp"

namespace tutti::cli {
namespace {

/// The blueprint to move to: PATH, once uploaded, or else the one that the deployment has.
class Target {
 public:
  Target(Client& client, const Arguments& arguments) {
    const GivenValues given{arguments.inputs};
    const Value deployment = client.get(path_of("deployments", arguments.deployment),
                                        {{"_include", "blueprint_id,inputs"}});
    blueprint_id_ = deployment["blueprint_id"].as_string();
    present_inputs_ = deployment["inputs"];
    if (!arguments.path.empty()) {
      const bool is_named = arguments.blueprint_id && !arguments.preview;
      const Upload& upload = upload_.emplace(
          client, package_.emplace(arguments),
          is_named ? *arguments.blueprint_id : new_blueprint_id(arguments.deployment));
      upload.print_warnings();
      blueprint_id_ = upload.id();
    }
    inputs_ = typed_inputs(client, given, blueprint_id_);
  }

  [[nodiscard]] const std::string& blueprint_id() const { return blueprint_id_; }
  [[nodiscard]] const Map& inputs() const { return inputs_; }

  [[nodiscard]] bool is_blueprint(Client& client, const std::string& id) const {
    return package_ ? package_->is_stored_as(client, id) : id == blueprint_id_;
  }

  /// Whether `all` are the inputs that were given and, for the others, the deployment's own.
  [[nodiscard]] bool has_inputs(const Value& all) const {
    for (const auto& [name, value] : inputs_) {
      if (all[name] != value) return false;
    }
    if (!present_inputs_.is_map()) return true;
    for (const auto& [name, value] : present_inputs_.as_map()) {
      const Value* other = all.find(name);
      if (!inputs_.contains(name) && other != nullptr && *other != value) return false;
    }
    return true;
  }

  void keep() {
    if (upload_) upload_->keep();
  }

 private:
  std::optional<Package> package_;
  std::optional<Upload> upload_;
  std::string blueprint_id_;
  Map inputs_;
  Value present_inputs_;
};

std::string initiate_path(const Arguments& arguments) {
  return path_of("deployment-updates", arguments.deployment) + "/update/initiate";
}

Map request_for(const Target& target, const Arguments& arguments) {
  Map request{{"blueprint_id", target.blueprint_id()},
              {"inputs", target.inputs()},
              {"preview", arguments.preview},
              {"reinstall_list", arguments.reinstall},
              {"skip_install", arguments.skip_install},
              {"skip_uninstall", arguments.skip_uninstall},
              {"skip_reinstall", arguments.skip_reinstall},
              {"skip_drift_check", arguments.skip_drift_check},
              {"skip_heal", arguments.skip_heal},
              {"force_reinstall", arguments.force_reinstall},
              {"install_first", arguments.install_first},
              {"ignore_failure", arguments.ignore_failure}};
  if (arguments.runtime_only_evaluation) request.set("runtime_only_evaluation", true);
  return request;
}

/// Whether `execution` is an update to the same blueprint and inputs, with the same flags.
bool is_same_update(Client& client, const Value& execution, const Target& target,
                    const Map& request) {
  const List updates =
      client.list("/deployment-updates", {{"execution_id", execution["id"].as_string()}});
  if (updates.empty() || !target.has_inputs(updates[0]["new_inputs"])) return false;
  for (const auto& [name, value] : request) {
    const bool is_flag = value.is_bool() || value.is_list();
    const Value& before = execution["parameters"][name];
    if (is_flag && (value.truthy() || before.truthy()) && before != value) return false;
  }
  return target.is_blueprint(client, updates[0]["new_blueprint_id"].as_string());
}

int preview(const Arguments& arguments) {
  Client client{arguments};
  const Target target{client, arguments};
  const Value update = client.post(initiate_path(arguments), request_for(target, arguments));
  print_result(arguments.json, update, preview_lines(update));
  return exit_success;
}

Value run_update(Session& session, const Arguments& arguments) {
  Client& client = session.client();
  Target target{client, arguments};
  const Map request = request_for(target, arguments);
  const std::optional<Value> unfinished = session.left_unfinished("update");
  if (unfinished && is_same_update(client, *unfinished, target, request)) {
    return session.resume(*unfinished);
  }
  const Value update = session.submit(initiate_path(arguments), request);
  target.keep();
  return session.watch(client.get(path_of("executions", update["execution_id"].as_string())));
}

}  // namespace

int update(const Arguments& arguments) {
  if (arguments.preview) return preview(arguments);
  Session session{arguments};
  const Value execution = run_update(session, arguments);
  if (has_succeeded(execution)) delete_unused_blueprints(session.client(), arguments.deployment);
  return session.finish(execution);
}

}  // namespace tutti::cli
