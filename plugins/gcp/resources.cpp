#include "plugins/gcp/resources.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/python_text.hpp"
#include "core/text.hpp"
#include "plugins/common/cloud/resource.hpp"
#include "plugins/gcp/names.hpp"

namespace tutti::gcp {
namespace {

/// From each path to its resource's id, which is null until that is known.
constexpr const char* inventory = "gcp_resources";
constexpr std::string_view any_id = "adopted";
constexpr const char* leave_name_empty =
    "a node with several instances must leave the name empty, so that each has its own";

bool is_working(const Value& object) {
  const Value& status = object["status"];
  return status.is_null() ||
         contains({"RUNNING", "READY", "RESERVED", "IN_USE"}, python_str(status));
}

bool bears(const Value& object, const std::string& mark) {
  return contains(python_str(object["description"]), mark);
}

class Resource final : public cloud::Resource {
 public:
  /// Without `wanted`, it can only be read and deleted.
  Resource(Step& step, InstanceContext& owner, std::string path, const Wanted* wanted = nullptr)
      : step_{step}, owner_{owner}, path_{std::move(path)}, wanted_{wanted} {}

  std::string name() override { return std::string{within_project(path_)}; }
  std::string ledger_property() override { return "_resource:" + name(); }
  InstanceContext* owner() override { return &owner_; }
  cloud::Pace pace() override { return operation_pace; }

  Duration settling_time() override {
    // Google refuses a second resource of the same name.
    return wanted_ != nullptr ? Duration{} : cloud::Resource::settling_time();
  }

  std::optional<Value> read() override {
    const Value id = owner_.runtime_properties().get(inventory)[path_];
    if (id.is_null()) return std::nullopt;
    std::optional<Value> object = step_.compute().find(path_);
    const bool is_namesake = object && id != any_id && id != python_str((*object)["id"]);
    return is_namesake ? std::nullopt : object;
  }

  void record(const Value& object, bool adopted) override {
    owner_.change_runtime_property({inventory, path_},
                                   adopted ? std::string{any_id} : python_str(object["id"]));
    if (wanted_->is_secondary) return;
    Map properties = wanted_->properties ? wanted_->properties(object) : Map{};
    properties.set("gcp_name", last_part(path_));
    properties.set("self_url", object["selfLink"]);
    if (const Strings parts = split(name(), "/"); parts[0] == "zones") {
      properties.set("gcp_zone", parts[1]);
    }
    for (const auto& [key, value] : properties) owner_.change_runtime_property({key}, value);
  }

  void forget() override { owner_.change_runtime_property({inventory, path_}, Value{}); }

  Value send_create(const std::string& mark) override {
    std::optional<Value> object = step_.compute().find(path_);
    if (!object || bears(*object, mark)) {
      step_.compute().insert(path_, marked_body(mark));
      object = step_.compute().find(path_);
    }
    if (!object) step_.attempt.wait_for(name() + " to appear");
    if (!bears(*object, mark)) refuse_namesake(*object);
    return std::move(*object);
  }

  List find_marked(const std::string& mark) override {
    // To see the resource is not to know that its creation succeeded.
    if (wanted_ != nullptr && step_.compute().is_unanswered(path_)) return {};
    const std::optional<Value> object = step_.compute().find(path_);
    return object && bears(*object, mark) ? List{*object} : List{};
  }

  void send_delete(const Value& /*object*/) override { step_.compute().remove(path_); }

  bool is_ready(const Value& object) override {
    const std::string status = python_str(object["status"]);
    if (status == "FAILED") cloud::refuse(name() + " has the status FAILED");
    return !contains({"PENDING", "PROVISIONING", "STAGING", "CREATING", "RESERVING"}, status);
  }

  Adoption adoption() override {
    return wanted_ != nullptr && is_external(owner_) ? Adoption::always : Adoption::never;
  }
  std::optional<Value> find_existing() override { return step_.compute().find(path_); }

 private:
  Map marked_body(const std::string& mark) {
    Map body = wanted_->body();
    const std::string own_words = Options{body}.text("description");
    body.set("name", last_part(path_));
    body.set("description", fmt::format("{}{}Made by Tutti for {} in deployment {} ({})", own_words,
                                        own_words.empty() ? "" : "\n", owner_.id(),
                                        step_.context.execution().deployment_id, mark));
    return body;
  }

  [[noreturn]] void refuse_namesake(const Value& other) {
    const std::string words = Options{other}.text("description");
    cloud::refuse(fmt::format(
        "{} already exists{}; {}", name(), words.empty() ? "" : fmt::format(" ({})", words),
        owner_.node().number_of_instances > 1
            ? leave_name_empty
            : "choose another name, or adopt it with use_external_resource and resource_id"));
  }

  Step& step_;
  InstanceContext& owner_;
  std::string path_;
  const Wanted* wanted_;
};

/// Google would only say so once both were made.
void refuse_other_zones(InstanceContext& instance, const std::string& path) {
  const Strings parts = split(within_project(path), "/");
  if (parts[0] != "zones") return;
  for (const InstanceContext::Related& link : instance.relationships()) {
    const bool joins = std::ranges::any_of(link.type_hierarchy, [](const std::string& type) {
      return type.ends_with("_to_disk") || type.ends_with("_to_instance_group") ||
             type.ends_with("gcp.relationships.file_system_contained_in_compute");
    });
    const std::string zone = joins ? state_of(*link.target).text("gcp_zone", parts[1]) : parts[1];
    if (zone != parts[1]) {
      cloud::refuse(fmt::format("'{}' would be in zone {}, but '{}' is in {}; they must share one",
                                instance.node().name, parts[1], link.target->node().name, zone));
    }
  }
}

std::string name_of(InstanceContext& instance, const std::string& given) {
  if (!is_external(instance)) return normal_name(given.empty() ? instance.id() : given);
  const Options properties{instance.properties()};
  std::string name = properties.text("resource_id");
  if (name.empty()) properties.refuse("resource_id", "is required with use_external_resource");
  if (name != normal_name(name)) {
    properties.refuse("resource_id", fmt::format("is '{}', which Google allows as no name; did you "
                                                 "mean '{}'?",
                                                 name, normal_name(name)));
  }
  return name;
}

}  // namespace

std::string name_for(Step& step, const std::string& given) {
  return name_of(step.context.instance(), given.empty() ? step.inputs.text("name") : given);
}

std::string shared_name_objection(const PlannedOperation& create) {
  const Value& adopts = create.properties.get("use_external_resource");
  const bool creates = !adopts.truthy() || ascii_lower(python_str(adopts)) == "false";
  if (create.instances < 2 || !creates) return "";
  const Map& inputs = create.inputs;
  for (const Value& name : {inputs.get("network")["name"], inputs.get("firewall_rule")["name"],
                            inputs.get("image_name"), inputs.get("name")}) {
    if (!name.truthy()) continue;
    if (!name.is_string()) break;
    return fmt::format("its {} instances would all be called '{}'; {}", create.instances,
                       name.as_string(), leave_name_empty);
  }
  return "";
}

Value provide(Step& step, const Wanted& wanted) {
  InstanceContext& owner = wanted.owner != nullptr ? *wanted.owner : step.context.instance();
  const std::string given = wanted.name.empty() ? step.inputs.text("name") : wanted.name;
  const std::string path = wanted.collection + "/" + name_of(owner, given);
  if (!contains(resources_of(owner), path)) {
    refuse_other_zones(owner, path);
    owner.change_runtime_property({inventory, path}, Value{});
  }
  Resource resource{step, owner, path, &wanted};
  return cloud::create(step.attempt, resource);
}

Strings resources_of(InstanceContext& instance) {
  const Value& paths = instance.runtime_properties().get(inventory);
  return paths.is_map() ? paths.as_map().keys() : Strings{};
}

void release(Step& step, InstanceContext& owner, const std::string& path) {
  Resource resource{step, owner, path};
  cloud::destroy(step.attempt, resource);
  owner.change_runtime_property({inventory, path}, std::nullopt);
}

void delete_resources(Step& step) {
  InstanceContext& instance = step.context.instance();
  for (const std::string& path : resources_of(instance)) release(step, instance, path);
  for (const std::string& key : instance.runtime_properties().keys()) {
    if (key.starts_with("gcp_") || contains({"self_url", "ip", "public_ip_address", "ip_range",
                                             "sshKey", "sourceTags", "targetTags"},
                                            key)) {
      instance.change_runtime_property({key}, std::nullopt);
    }
  }
}

void check_resources(Step& step) {
  InstanceContext& instance = step.context.instance();
  if (resources_of(instance).empty()) cloud::refuse("it has not been created");
  for (const std::string& path : resources_of(instance)) {
    Resource resource{step, instance, path};
    if (const Value object = cloud::check(resource); !is_working(object)) {
      cloud::refuse(resource.name() + " has the status " + python_str(object["status"]));
    }
  }
}

}  // namespace tutti::gcp
