#include "workflows/composition/supplies.hpp"

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "engine/archive/archive.hpp"
#include "engine/archive/rules.hpp"
#include "workflows/builtin/update.hpp"
#include "workflows/composition/executors.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::composition {
namespace {

constexpr const char* supplied_secrets = "supplied_secrets";
constexpr const char* former_blueprints = "former_blueprints";

Strings noted_names(const Attempt& attempt, const char* key) {
  return Value{list_or_empty(attempt.instance.runtime_properties().get(key))}.as_strings();
}

std::string blueprint_id(const Attempt& attempt, const Value& config) {
  return text_or(config["id"], attempt.instance.id());
}

std::string revision_id(const std::string& id, const std::string& digest, const Value& config) {
  return id + "-" + sha256_hex(digest + text_or(config["main_file_name"])).substr(0, 8);
}

bool is_url(const Value& source) {
  return contains(text_or(source), "://");
}

/// From a URL, or an archive or folder in the node's own blueprint.
std::string read_archive(Attempt& attempt, const Value& config) {
  const Value& source = config["blueprint_archive"];
  if (is_url(source)) {
    return attempt.manager.blueprints.download(text_or(source), attempt.context.stop_token());
  }
  const Path path = attempt.context.resource(text_or(source));
  return std::filesystem::is_directory(path) ? pack_folder(path)
                                             : read_file(path, max_archive_size);
}

std::optional<BlueprintRecord> find_blueprint(const Attempt& attempt, const std::string& id) {
  return attempt.manager.store.blueprints.find(attempt.caller.usable(), id);
}

bool is_made_by_a_node(const BlueprintRecord& blueprint) {
  return !label_values(blueprint.labels, maker_label).empty();
}

/// A blueprint that a user has uploaded stands in for any archive.
bool follows_archive(const BlueprintRecord& blueprint, const Value& config) {
  return is_made_by_a_node(blueprint) && config["blueprint_archive"].truthy() &&
         !config["external_resource"].truthy();
}

bool holds(const BlueprintRecord& blueprint, const std::string& digest, const Value& config) {
  return blueprint.digest == digest &&
         Path{text_or(config["main_file_name"], blueprint.main_file)}.lexically_normal() ==
             blueprint.main_file;
}

/// It is noted before it is uploaded, so that it is released wherever the attempt ends. `archive`
/// is the configured one, if that has been read already.
void supply_as(Attempt& attempt, const std::string& id, const Value& config,
               std::optional<std::string> archive = {}) {
  if (const std::string former = supplied_blueprint(attempt); !former.empty() && former != id) {
    Strings ids = noted_names(attempt, former_blueprints);
    if (!contains(ids, former)) ids.push_back(former);
    attempt.instance.change_runtime_property({former_blueprints}, ids);
  }
  attempt.instance.change_runtime_property({"blueprint"},
                                           Map{{"id", id},
                                               {"blueprint_archive", config["blueprint_archive"]},
                                               {"application_file_name", config["main_file_name"]},
                                               {"labels", list_or_empty(config["labels"])}});
  const auto one_uploader = attempt.context.lock("blueprint " + id);
  if (find_blueprint(attempt, id)) return;
  attempt.context.checkpoint();
  if (config["external_resource"].truthy()) throw not_found("external blueprint", id);
  if (!config["blueprint_archive"].truthy()) {
    throw invalid(
        fmt::format("blueprint '{}' is not uploaded, and has no 'blueprint_archive'", id));
  }
  if (!archive) archive = read_archive(attempt, config);
  List labels = list_or_empty(config["labels"]);
  labels.emplace_back(Map{{"key", maker_label}, {"value", attempt.instance.id()}});
  const AuditScope entry = attempt.audit("create", "blueprints", id);
  attempt.manager.blueprints.upload(attempt.caller, {.id = id,
                                                     .archive = *archive,
                                                     .main_file = text_or(config["main_file_name"]),
                                                     .labels = labels});
}

/// Deletes it if a node uploaded it and nothing needs it any more.
void release_blueprint(Attempt& attempt, const std::string& id) {
  const auto blueprint = attempt.manager.store.blueprints.find(attempt.caller.tenant, id);
  if (!blueprint || !is_made_by_a_node(*blueprint)) return;
  try {
    const AuditScope entry = attempt.audit("delete", "blueprints", id);
    attempt.manager.blueprints.remove(attempt.caller, id, false);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::unavailable) throw;
    attempt.context.log(LogLevel::info, fmt::format("the blueprint stays: {}", error.what()));
  }
}

void release_former_blueprints(Attempt& attempt) {
  for (const std::string& id : noted_names(attempt, former_blueprints)) {
    if (id != supplied_blueprint(attempt)) release_blueprint(attempt, id);
  }
  attempt.instance.change_runtime_property({former_blueprints}, std::nullopt);
}

/// Others know a Blueprint node's blueprint by its id, so it cannot move to another.
void require_same_archive(Attempt& attempt, const Value& config) {
  const auto taken = find_blueprint(attempt, blueprint_id(attempt, config));
  if (!taken || !follows_archive(*taken, config)) return;
  if (holds(*taken, sha256_hex(read_archive(attempt, config)), config)) return;
  throw conflict(fmt::format(
      "blueprint '{}' is in use with another archive: give the changed one a new id", taken->id));
}

/// Users can edit the list of supplied secrets, so being on it gives no right.
bool may_replace(const Attempt& attempt, const std::string& name) {
  const Reach reach = attempt.caller.reach();
  const auto secret = attempt.manager.store.secrets.find(reach, name);
  return secret && (!secret->hidden || reach.controls(secret->ownership));
}

bool is_supplied(const Attempt& attempt, const std::string& name, const Value& value) {
  if (!contains(noted_names(attempt, supplied_secrets), name)) return false;
  const auto secret = attempt.manager.store.secrets.find(attempt.caller.reach(), name);
  return secret && secret->value == python_str(value);
}

void release_secrets_except(Attempt& attempt, const Map& wanted) {
  Strings kept;
  for (const std::string& name : noted_names(attempt, supplied_secrets)) {
    if (wanted.contains(name)) {
      kept.push_back(name);
    } else if (may_replace(attempt, name)) {
      const AuditScope entry = attempt.audit("delete", "secrets", name);
      attempt.manager.store.secrets.remove(attempt.caller.tenant, name);
    }
  }
  attempt.instance.change_runtime_property(
      {supplied_secrets}, kept.empty() ? std::nullopt : std::optional{Value{kept}});
}

}  // namespace

std::string supply_blueprint(Attempt& attempt, const Value& config) {
  std::string id = blueprint_id(attempt, config);
  supply_as(attempt, id, config);
  return id;
}

Strings blueprint_changes(Attempt& attempt, const Value& config) {
  const std::string id = blueprint_id(attempt, config);
  const auto supplied = find_blueprint(attempt, supplied_blueprint(attempt));
  if (!supplied) return {"id"};
  if (!follows_archive(*supplied, config)) return supplied->id == id ? Strings{} : Strings{"id"};
  if (supplied->id != id && supplied->id != revision_id(id, supplied->digest, config))
    return {"id"};

  // A URL is taken at its word, to spare every check a download.
  const Value& source = config["blueprint_archive"];
  const bool same_url =
      source == attempt.instance.runtime_properties().get("blueprint")["blueprint_archive"];
  if (is_url(source) && !same_url) return {"archive"};
  const std::string digest =
      is_url(source) ? supplied->digest : sha256_hex(read_archive(attempt, config));
  return holds(*supplied, digest, config) ? Strings{} : Strings{"archive"};
}

std::string supply_changed_blueprint(Attempt& attempt, const Value& config) {
  if (blueprint_changes(attempt, config).empty()) return supplied_blueprint(attempt);
  std::string id = blueprint_id(attempt, config);
  std::optional<std::string> archive;
  if (const auto taken = find_blueprint(attempt, id); taken && follows_archive(*taken, config)) {
    archive = read_archive(attempt, config);
    const std::string digest = sha256_hex(*archive);
    if (!holds(*taken, digest, config)) id = revision_id(id, digest, config);
  }
  supply_as(attempt, id, config, std::move(archive));
  return id;
}

std::string supplied_blueprint(const Attempt& attempt) {
  return text_or(attempt.instance.runtime_properties().get("blueprint")["id"]);
}

void supply_secrets(Attempt& attempt) {
  if (attempt.setting("plugins").truthy()) {
    attempt.context.log(LogLevel::warning, "'plugins' is ignored: Python plugins are not run");
  }
  Secrets& secrets = attempt.manager.store.secrets;
  Strings ours = noted_names(attempt, supplied_secrets);
  for (const auto& [name, value] : map_or_empty(attempt.setting("secrets"))) {
    check_id("secret name", name);
    attempt.context.hide(python_str(value));
    const auto one_writer = attempt.context.lock("secret " + name);
    if (is_supplied(attempt, name, value)) continue;
    if (!contains(ours, name)) {
      if (secrets.find(attempt.caller.tenant, name)) {
        throw conflict(fmt::format("secret '{}' already exists, and is left as it is", name));
      }
      ours.push_back(name);
      attempt.instance.change_runtime_property({supplied_secrets}, ours);
      attempt.context.checkpoint();
    }
    const AuditScope entry = attempt.audit("create", "secrets", name);
    // A new value does not show the secret to more users than the old one.
    const auto former = secrets.find(attempt.caller.tenant, name);
    secrets.put({name, former ? former->ownership : attempt.caller.ownership(), python_str(value),
                 former && former->hidden, current_time()},
                may_replace(attempt, name));
  }
}

Strings changed_secrets(const Attempt& attempt) {
  const Map wanted = map_or_empty(attempt.setting("secrets"));
  Strings changed = noted_names(attempt, supplied_secrets);
  std::erase_if(changed, [&wanted](const std::string& name) { return wanted.contains(name); });
  for (const auto& [name, value] : wanted) {
    if (!is_supplied(attempt, name, value)) changed.push_back(name);
  }
  return changed;
}

void release_outdated_supplies(Attempt& attempt) {
  release_former_blueprints(attempt);
  release_secrets_except(attempt, map_or_empty(attempt.setting("secrets")));
}

void release_supplies(Attempt& attempt) {
  release_former_blueprints(attempt);
  release_blueprint(attempt, supplied_blueprint(attempt));
  release_secrets_except(attempt, {});
  attempt.instance.change_runtime_property({"blueprint"}, std::nullopt);
}

Actions blueprint_actions() {
  const Action upload = [](Attempt& attempt) {
    const Value config = attempt.setting("resource_config");
    if (attempt.execution.workflow_task == update_task) require_same_archive(attempt, config);
    supply_blueprint(attempt, config);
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
