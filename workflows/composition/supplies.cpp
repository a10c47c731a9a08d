#include "workflows/composition/supplies.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "engine/archive/archive.hpp"
#include "engine/archive/rules.hpp"
#include "workflows/composition/executors.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::composition {
namespace {

constexpr const char* supplied_secrets = "supplied_secrets";

/// `source` is a URL, or an archive or folder in the node's own blueprint.
std::string read_archive(Attempt& attempt, const std::string& source) {
  if (contains(source, "://")) {
    return attempt.manager.blueprints.download(source, attempt.context.stop_token());
  }
  const Path path = attempt.context.resource(source);
  return std::filesystem::is_directory(path) ? pack_folder(path)
                                             : read_file(path, max_archive_size);
}

void upload(Attempt& attempt, const std::string& id, const Value& config) {
  if (config["external_resource"].truthy()) throw not_found("external blueprint", id);
  if (!config["blueprint_archive"].truthy()) {
    throw invalid(
        fmt::format("blueprint '{}' is not uploaded, and has no 'blueprint_archive'", id));
  }
  const std::string archive = read_archive(attempt, text_or(config["blueprint_archive"]));
  List labels = list_or_empty(config["labels"]);
  labels.emplace_back(Map{{"key", maker_label}, {"value", attempt.instance.id()}});
  const AuditScope entry = attempt.audit("create", "blueprints", id);
  attempt.manager.blueprints.upload(attempt.caller, {.id = id,
                                                     .archive = archive,
                                                     .main_file = text_or(config["main_file_name"]),
                                                     .labels = labels});
}

Strings secrets_of(InstanceContext& instance) {
  return Value{list_or_empty(instance.runtime_properties().get(supplied_secrets))}.as_strings();
}

/// Users can edit the list of supplied secrets, so being on it gives no right.
bool may_replace(const Attempt& attempt, const std::string& name) {
  const Reach reach = attempt.caller.reach();
  const auto secret = attempt.manager.store.secrets.find(reach, name);
  return secret && (!secret->hidden || reach.controls(secret->ownership));
}

}  // namespace

std::string supply_blueprint(Attempt& attempt, const Value& config) {
  std::string id = text_or(config["id"], attempt.instance.id());
  attempt.instance.change_runtime_property({"blueprint"},
                                           Map{{"id", id},
                                               {"blueprint_archive", config["blueprint_archive"]},
                                               {"application_file_name", config["main_file_name"]},
                                               {"labels", list_or_empty(config["labels"])}});
  const auto one_uploader = attempt.context.lock("blueprint " + id);
  if (!attempt.manager.store.blueprints.find(attempt.caller.usable(), id)) {
    attempt.context.checkpoint();
    upload(attempt, id, config);
  }
  return id;
}

void release_blueprint(Attempt& attempt, const std::string& id) {
  const auto blueprint = attempt.manager.store.blueprints.find(attempt.caller.tenant, id);
  if (!blueprint || label_values(blueprint->labels, maker_label).empty()) return;
  try {
    const AuditScope entry = attempt.audit("delete", "blueprints", id);
    attempt.manager.blueprints.remove(attempt.caller, id, false);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::unavailable) throw;
    attempt.context.log(LogLevel::info, fmt::format("the blueprint stays: {}", error.what()));
  }
}

void supply_secrets(Attempt& attempt) {
  if (attempt.setting("plugins").truthy()) {
    attempt.context.log(LogLevel::warning, "'plugins' is ignored: Python plugins are not run");
  }
  Secrets& secrets = attempt.manager.store.secrets;
  Strings ours = secrets_of(attempt.instance);
  for (const auto& [name, value] : map_or_empty(attempt.setting("secrets"))) {
    check_id("secret name", name);
    attempt.context.hide(python_str(value));
    const auto one_writer = attempt.context.lock("secret " + name);
    if (!contains(ours, name)) {
      if (secrets.find(attempt.caller.tenant, name)) {
        throw conflict(fmt::format("secret '{}' already exists, and is left as it is", name));
      }
      ours.push_back(name);
      attempt.instance.change_runtime_property({supplied_secrets}, ours);
      attempt.context.checkpoint();
    }
    const AuditScope entry = attempt.audit("create", "secrets", name);
    secrets.put({name, attempt.caller.ownership(), python_str(value), false, current_time()},
                may_replace(attempt, name));
  }
}

void release_supplies(Attempt& attempt) {
  release_blueprint(attempt, text_or(attempt.instance.runtime_properties().get("blueprint")["id"]));
  Secrets& secrets = attempt.manager.store.secrets;
  for (const std::string& name : secrets_of(attempt.instance)) {
    const AuditScope entry = attempt.audit("delete", "secrets", name);
    if (may_replace(attempt, name)) secrets.remove(attempt.caller.tenant, name);
  }
  attempt.instance.change_runtime_property({"blueprint"}, std::nullopt);
  attempt.instance.change_runtime_property({supplied_secrets}, std::nullopt);
}

Actions blueprint_actions() {
  const Action upload = [](Attempt& attempt) {
    supply_blueprint(attempt, attempt.setting("resource_config"));
    supply_secrets(attempt);
    return Outcome::done();
  };
  const Action remove = [](Attempt& attempt) {
    release_supplies(attempt);
    return Outcome::done();
  };
  return {{"upload", upload}, {"delete", remove}};
}

}  // namespace tutti::composition
