#include "workflows/manager/binding.hpp"

#include <algorithm>
#include <utility>

#include "core/python_text.hpp"
#include "core/text.hpp"
#include "engine/deploy/bind.hpp"
#include "workflows/manager/names.hpp"

namespace tutti {
namespace {

/// What an input's constraints are held against.
struct ManagedObject {
  std::string name;
  std::vector<Label> labels;
};

bool matches_pattern(const std::string& name, const Value& pattern) {
  const auto part = [&](std::string_view key) {
    return pattern[key].is_null() ? "" : ascii_lower(python_str(pattern[key]));
  };
  const std::string lower = ascii_lower(name);
  return contains(lower, part("contains")) && lower.starts_with(part("starts_with")) &&
         lower.ends_with(part("ends_with")) &&
         (pattern["equals_to"].is_null() || name == python_str(pattern["equals_to"]));
}

bool passes_filter(const Store& store, const Reach& reach, const std::string& type,
                   const std::string& id, const Value& filter) {
  const ListQuery query{.filters = {{"id", {id}}}, .size = 0, .filter_ids = {python_str(filter)}};
  if (type == "blueprint_id") return store.blueprints.list(reach, query).total > 0;
  return type != "deployment_id" || store.deployments.list(reach, query).total > 0;
}

bool meets(const ManagedObject& object, const std::string& tenant, const Constraint& constraint) {
  if (constraint.name == "name_pattern") return matches_pattern(object.name, constraint.argument);
  if (constraint.name == "tenants") return contains(constraint.argument.as_strings(), tenant);
  if (constraint.name != "labels") return true;
  const std::vector<Label> wanted = read_labels(constraint.argument.as_list(), {});
  return std::all_of(wanted.begin(), wanted.end(), [&](const Label& label) {
    return contains(label_values(object.labels, label.key), label.value);
  });
}

std::optional<ManagedObject> find_object(const Store& store, const Reach& reach,
                                         const std::string& type, const std::string& name) {
  if (type == "deployment_id") {
    const auto found = store.deployments.find(reach, name);
    if (found) return ManagedObject{found->display_name, found->labels};
  } else if (type == "blueprint_id") {
    const auto found = store.blueprints.find(reach, name);
    if (found) return ManagedObject{name, found->labels};
  } else if (type != "secret_key" || store.secrets.find(reach, name)) {
    return ManagedObject{name};  // Nodes, instances and the like are taken on trust.
  }
  return std::nullopt;
}

}  // namespace

Plan bind_in_tenant(const Store& store, const Reach& reach, Plan plan, const Map& inputs,
                    bool runtime_only_evaluation) {
  BindOptions options{.runtime_only_evaluation = runtime_only_evaluation};
  options.secret_exists = [&](const std::string& name) {
    return store.secrets.find(reach, name).has_value();
  };
  options.object_exists = [&](const Parameter& input, const Value& name) {
    const std::string& type = input.type == "list" ? input.item_type : input.type;
    const auto object = find_object(store, reach, type, python_str(name));
    return object &&
           std::all_of(
               input.constraints.begin(), input.constraints.end(), [&](const Constraint& one) {
                 return one.name == "filter_id"
                            ? passes_filter(store, reach, type, python_str(name), one.argument)
                            : meets(*object, reach.tenant, one);
               });
  };
  return bind_inputs(std::move(plan), inputs, options);
}

}  // namespace tutti
