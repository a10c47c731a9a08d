#include "engine/model/plan_codec.hpp"

#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// A record is a map of its fields, less those that hold their default. So a field can be added
// without a migration, but the default of one that has been released must never change.

namespace tutti {
namespace {

template <typename Record, typename Visit>
void each_field(Visit field) {
  using R = Record;
  if constexpr (std::is_same_v<R, Operation>) {
    field("plugin", &R::plugin);
    field("task", &R::task);
    field("inputs", &R::inputs);
    field("executor", &R::executor);
    field("max_retries", &R::max_retries);
    field("retry_interval", &R::retry_interval);
    field("timeout", &R::timeout);
    field("timeout_recoverable", &R::timeout_recoverable);
    field("artifacts", &R::artifacts);
    field("host", &R::host);
    field("outputs", &R::outputs);
  } else if constexpr (std::is_same_v<R, Relationship>) {
    field("type", &R::type);
    field("type_hierarchy", &R::type_hierarchy);
    field("target", &R::target);
    field("contained", &R::contained);
    field("properties", &R::properties);
    field("source_operations", &R::source_operations);
    field("target_operations", &R::target_operations);
    field("name", &R::name);
    field("template_name", &R::template_name);
    field("capability", &R::capability);
    field("capability_properties", &R::capability_properties);
    field("attributes", &R::attributes);
    field("hosted", &R::hosted);
    field("count", &R::count);
    field("target_index", &R::target_index);
    field("allocation", &R::allocation);
    field("filter", &R::filter);
    field("optional", &R::optional);
  } else if constexpr (std::is_same_v<R, InstanceCount>) {
    field("current", &R::current);
    field("minimum", &R::minimum);
    field("maximum", &R::maximum);
    field("declared", &R::declared);
  } else if constexpr (std::is_same_v<R, Node>) {
    field("name", &R::name);
    field("type", &R::type);
    field("type_hierarchy", &R::type_hierarchy);
    field("properties", &R::properties);
    field("host", &R::host);
    field("count", &R::count);
    field("operations", &R::operations);
    field("short_operation_names", &R::short_operation_names);
    field("relationships", &R::relationships);
    field("attributes", &R::attributes);
    field("capabilities", &R::capabilities);
    field("artifacts", &R::artifacts);
    field("open_requirements", &R::open_requirements);
    field("declarations", &R::declarations);
    field("input_declarations", &R::input_declarations);
    field("count_declarations", &R::count_declarations);
    field("attribute_types", &R::attribute_types);
  } else if constexpr (std::is_same_v<R, Constraint>) {
    field("name", &R::name);
    field("argument", &R::argument);
    field("error_message", &R::error_message);
  } else if constexpr (std::is_same_v<R, Parameter>) {
    field("type", &R::type);
    field("item_type", &R::item_type);
    field("default", &R::default_value);
    field("required", &R::required);
    field("hidden", &R::hidden);
    field("description", &R::description);
    field("display_label", &R::display_label);
    field("display", &R::display);
    field("constraints", &R::constraints);
    field("schema", &R::schema);
  } else if constexpr (std::is_same_v<R, Output>) {
    field("value", &R::value);
    field("description", &R::description);
  } else if constexpr (std::is_same_v<R, Workflow>) {
    field("plugin", &R::plugin);
    field("task", &R::task);
    field("parameters", &R::parameters);
    field("is_cascading", &R::is_cascading);
    field("availability_rules", &R::availability_rules);
    field("description", &R::description);
    field("preconditions", &R::preconditions);
    field("steps", &R::steps);
    field("outputs", &R::outputs);
  } else if constexpr (std::is_same_v<R, Group>) {
    field("members", &R::members);
    field("policies", &R::policies);
  } else if constexpr (std::is_same_v<R, ScalingGroup>) {
    field("members", &R::members);
    field("count", &R::count);
  } else if constexpr (std::is_same_v<R, Artifact>) {
    field("type_hierarchy", &R::type_hierarchy);
    field("file", &R::file);
    field("deploy_path", &R::deploy_path);
    field("checksum", &R::checksum);
    field("checksum_algorithm", &R::checksum_algorithm);
    field("properties", &R::properties);
  } else if constexpr (std::is_same_v<R, ValueSchema>) {
    field("type", &R::type);
    field("key", &R::key);
    field("entry", &R::entry);
    field("validations", &R::validations);
  } else if constexpr (std::is_same_v<R, ValueType>) {
    field("base", &R::base);
    field("fields", &R::fields);
    field("units", &R::units);
    field("canonical_unit", &R::canonical_unit);
  } else if constexpr (std::is_same_v<R, NodeCapability>) {
    field("type_hierarchy", &R::type_hierarchy);
    field("properties", &R::properties);
    field("attributes", &R::attributes);
    field("declarations", &R::declarations);
    field("most_sources", &R::most_sources);
  } else if constexpr (std::is_same_v<R, OpenRequirement::Candidate>) {
    field("node", &R::node);
    field("capability", &R::capability);
  } else if constexpr (std::is_same_v<R, OpenRequirement>) {
    field("relationship", &R::relationship);
    field("candidates", &R::candidates);
    field("wanted", &R::wanted);
  } else if constexpr (std::is_same_v<R, StepActivity>) {
    field("kind", &R::kind);
    field("name", &R::name);
    field("inputs", &R::inputs);
  } else if constexpr (std::is_same_v<R, Precondition>) {
    field("target", &R::target);
    field("relationship", &R::relationship);
    field("clause", &R::clause);
  } else if constexpr (std::is_same_v<R, WorkflowStep>) {
    field("target", &R::target);
    field("relationship", &R::relationship);
    field("host", &R::host);
    field("filter", &R::filter);
    field("activities", &R::activities);
    field("on_success", &R::on_success);
    field("on_failure", &R::on_failure);
  } else {
    static_assert(std::is_same_v<R, Plan>);
    field("dialect", &R::dialect);
    field("description", &R::description);
    field("metadata", &R::metadata);
    field("inputs", &R::inputs);
    field("data_types", &R::data_types);
    field("nodes", &R::nodes);
    field("outputs", &R::outputs);
    field("capabilities", &R::capabilities);
    field("workflows", &R::workflows);
    field("groups", &R::groups);
    field("scaling_groups", &R::scaling_groups);
    field("labels", &R::labels);
    field("blueprint_labels", &R::blueprint_labels);
    field("plugins", &R::plugins);
    field("policies", &R::policies);
    field("policy_types", &R::policy_types);
    field("policy_triggers", &R::policy_triggers);
    field("deployment_settings", &R::deployment_settings);
    field("resource_tags", &R::resource_tags);
    field("namespaces", &R::namespaces);
    field("lifecycle", &R::lifecycle);
    field("value_types", &R::value_types);
    field("obstacles", &R::obstacles);
    field("input_values", &R::input_values);
    field("runtime_only_evaluation", &R::runtime_only_evaluation);
  }
}

template <typename T, template <typename...> typename Template>
constexpr bool is_a = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool is_a<Template<Arguments...>, Template> = true;

template <typename T>
Value write(const T& item);

template <typename T>
bool holds_default(const T& field, const T& by_default) {
  if constexpr (is_a<T, std::optional>) {
    return !field;  // `default: null` is not "no default".
  } else if constexpr (requires { field.empty(); }) {
    return field.empty();
  } else if constexpr (std::is_convertible_v<T, Value>) {
    return field == by_default;
  } else {
    return !write(field).truthy();
  }
}

template <typename T>
Map write_fields(const T& record, std::string_view left_out = {}) {
  static const T blank{};
  Map fields;
  each_field<T>([&](std::string_view key, auto member) {
    if (key == left_out || holds_default(record.*member, blank.*member)) return;
    fields.set(std::string{key}, write(record.*member));
  });
  return fields;
}

template <typename T>
Value write(const T& item) {
  if constexpr (is_a<T, std::optional>) {
    return item ? write(*item) : Value{};
  } else if constexpr (std::is_convertible_v<T, Value>) {
    return item;
  } else if constexpr (is_a<T, std::vector>) {
    List items;
    items.reserve(item.size());
    for (const auto& element : item) items.push_back(write(element));
    return items;
  } else if constexpr (is_a<T, OrderedMap>) {
    Map entries;
    entries.reserve(item.size());
    for (const auto& [key, element] : item) entries.set(key, write(element));
    return entries;
  } else {
    return write_fields(item);
  }
}

template <typename T>
void read(const Value& stored, T& item) {
  if constexpr (std::is_same_v<T, Value>) {
    item = stored;
  } else if constexpr (std::is_same_v<T, std::string>) {
    item = stored.as_string();
  } else if constexpr (std::is_same_v<T, bool>) {
    item = stored.as_bool();
  } else if constexpr (std::is_same_v<T, int>) {
    item = static_cast<int>(stored.as_integer());
  } else if constexpr (std::is_same_v<T, double>) {
    item = stored.as_number();
  } else if constexpr (is_a<T, std::optional>) {
    read(stored, item.emplace());
  } else if constexpr (is_a<T, std::vector>) {
    item.reserve(stored.as_list().size());
    for (const Value& element : stored.as_list()) read(element, item.emplace_back());
  } else if constexpr (is_a<T, OrderedMap>) {
    item.reserve(stored.as_map().size());
    for (const auto& [key, element] : stored.as_map()) read(element, item[key]);
  } else {
    const Map& fields = stored.as_map();
    each_field<T>([&](const char* key, auto member) {
      if (const Value* field = fields.find(key)) read(*field, item.*member);
    });
  }
}

/// Adds those of the fields from `first` on that hold something.
template <typename T>
Map with_fields_from(std::string_view first, Map shown, const T& item) {
  bool reached = false;
  each_field<T>([&](const char* key, auto member) {
    reached = reached || key == first;
    if (!reached) return;
    Value stored = write(item.*member);
    if (stored.truthy() || stored.is_number()) shown.set(key, std::move(stored));
  });
  return shown;
}

}  // namespace

Map with_tosca_fields(Map shown, const Operation& operation) {
  return with_fields_from("artifacts", std::move(shown), operation);
}

Map with_tosca_fields(Map shown, const Relationship& relationship) {
  return with_fields_from("name", std::move(shown), relationship);
}

Map with_tosca_fields(Map shown, const Node& node) {
  return with_fields_from("attributes", std::move(shown), node);
}

Map with_tosca_fields(Map shown, const Workflow& workflow) {
  return with_fields_from("description", std::move(shown), workflow);
}

Value encode(const Node& node) {
  return write(node);
}

Node decode_node(const Value& value) {
  Node node;
  read(value, node);
  return node;
}

Value encode(const Plan& plan) {
  return write(plan);
}

Value encode_outline(const Plan& plan) {
  return write_fields(plan, "nodes");
}

Plan decode_plan(const Value& value) {
  Plan plan;
  read(value, plan);
  return plan;
}

}  // namespace tutti
