#include "plugins/gcp/instances.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/gcp/names.hpp"
#include "plugins/gcp/operations.hpp"
#include "plugins/gcp/resources.hpp"

namespace tutti::gcp {
namespace {

Value first_of(const Value& list) {
  return list.truthy() ? list.as_list().front() : Value{};
}

Value boot_disk(Step& step) {
  if (const Options state = state_of(step.context.instance()); state.has("gcp_disk")) {
    return state["gcp_disk"];
  }
  if (!step.inputs.has("image_id")) {
    step.inputs.refuse("image_id", "is required, unless the instance boots from a Volume");
  }
  return Map{{"boot", true},
             {"autoDelete", true},
             {"initializeParams", Map{{"sourceImage", step.reference("image_id", "images")}}}};
}

Strings scopes(const Options& inputs) {
  const std::string given = replace_all(join(inputs.texts("scopes"), " "), ",", " ");
  Strings scopes = split(given.empty() ? "devstorage.read_write logging.write" : given, " ");
  std::erase(scopes, "");
  for (std::string& scope : scopes) {
    if (!contains(scope, "://")) scope.insert(0, "https://www.googleapis.com/auth/");
  }
  return scopes;
}

/// The input, or else the runtime property that an earlier operation may have set.
std::string startup_script(Step& step) {
  for (const Options& source : {step.inputs, state_of(step.context.instance())}) {
    if (source["startup_script"].is_string()) return source.text("startup_script");
    const Options script = source.block("startup_script");
    for (const char* key : {"script", "string"}) {
      if (script.has(key)) return step.content(script, "string", key);
    }
    if (script.has("type")) script.refuse("script", "is required");
  }
  return {};
}

List metadata(Step& step) {
  const Map entries{{"bucket", step.config().project},
                    {"ssh-keys", state_of(step.context.instance()).text("sshKey")},
                    {"startup-script", startup_script(step)},
                    {"user-data", step.inputs.text("user_data")}};
  List items;
  for (const auto& [key, value] : entries) {
    if (value.truthy()) items.emplace_back(Map{{"key", key}, {"value", value}});
  }
  return items;
}

/// A setting replaces the field of its name, but tags and metadata are added to ours.
void apply_settings(Map& body, const Options& settings) {
  for (const auto& [field, value] : settings.all()) {
    if (field != "tags" && field != "metadata") {
      body.set(field, value);
      continue;
    }
    const Options added = settings.block(field);
    added.allow_only({"items"});
    if (added.has("items") && !added["items"].is_list()) added.refuse("items", "must be a list");
    List& items = body.at(field).as_map().at("items").as_list();
    for (const Value& item : items_of(added["items"])) {
      std::erase_if(items, [&](const Value& ours) {
        return item.is_map() ? ours["key"] == item["key"] : ours == item;
      });
      items.push_back(item);
    }
  }
}

Map instance_body(Step& step, const std::string& zone) {
  Map interface {
    { "network", step.config().network }
  };
  if (step.inputs.flag("external_ip")) interface.set("accessConfigs", List{new_access_config()});
  const std::string type = step.inputs.required("instance_type");
  const Options settings =
      Options{step.context.instance().properties()}.block("instance_additional_settings");
  Map body{
      {"machineType", fmt::format("zones/{}/machineTypes/{}", zone, last_part(type))},
      {"tags", Map{{"items", List{name_for(step)}}}},
      {"networkInterfaces", List{interface}},
      {"disks", settings.has("disks") ? List{} : List{boot_disk(step)}},
      {"serviceAccounts", List{Map{{"email", "default"}, {"scopes", scopes(step.inputs)}}}},
      {"metadata", Map{{"items", metadata(step)}}},
  };
  apply_settings(body, settings);
  return body;
}

Map addresses(const Value& instance) {
  return {{"ip", first_interface(instance)["networkIP"]},
          {"public_ip_address", access_config(instance)["natIP"]}};
}

}  // namespace

void create_instance(Step& step) {
  const std::string zone = step.zone_of(step.context.instance());
  const Wanted wanted{.collection = step.zonal(zone, "instances"),
                      .body = [&] { return instance_body(step, zone); },
                      .properties = addresses};
  // This is the `start` operation, so it may also meet a machine that was switched off.
  if (provide(step, wanted)["status"] == "TERMINATED" && !is_external(step.context.instance())) {
    step.compute().call(wanted.collection + "/" + name_for(step), "start");
    provide(step, wanted);
  }
}

std::string instance_path(Step& step) {
  return step.zonal(step.zone_of(step.attempt.source()),
                    "instances/" + normal_name(step.inputs.required("instance_name")));
}

std::optional<Value> find_instance(Step& step) {
  if (!step.inputs.has("instance_name")) return std::nullopt;
  return step.compute().find(instance_path(step));
}

Value first_interface(const Value& instance) {
  return first_of(instance["networkInterfaces"]);
}

Value access_config(const Value& instance) {
  return first_of(first_interface(instance)["accessConfigs"]);
}

Map new_access_config() {
  return {{"name", "External NAT"}, {"type", "ONE_TO_ONE_NAT"}};
}

}  // namespace tutti::gcp
