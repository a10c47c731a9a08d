#include "engine/tosca/filters.hpp"

#include <algorithm>
#include <utility>

#include "engine/model/tosca.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

/// A call does not know the type of a property, and only an order reads text as a version. So a
/// test for equal versions becomes one for a range of a single version.
Value comparing_versions(Value clause, const Value& subject) {
  const auto is_version = [&](const Value& version) {
    return tosca_constraint("in_range", List{version, version}, subject);
  };
  const Value& equal = clause["tosca.equal"];
  if (equal.is_list() && equal.as_list().front() == subject)
    return is_version(equal.as_list().back());
  const Value& listed = clause["tosca.valid_values"];
  if (!listed.is_list() || !listed.as_list().back().truthy()) return clause;
  List choices;
  for (const Value& version : listed.as_list().back().as_list())
    choices.push_back(is_version(version));
  return tosca_call("or", std::move(choices));
}

/// A value to equal, one constraint or a list of them.
void add_tests(List& clauses, const Item& written, const ValueSchema& schema, const Value& subject,
               const Context& context) {
  const auto is_constraints = [](const Item& item) {
    return item.is_map() && !as_written_call(item);
  };
  const bool of_version = Shape{schema, context.plan}.base == "version";
  const auto add = [&](Value clause) {
    clauses.push_back(of_version ? comparing_versions(std::move(clause), subject)
                                 : std::move(clause));
  };
  const std::vector<Item> items = one_or_more(written);
  if (items.empty() || !std::all_of(items.begin(), items.end(), is_constraints)) {
    const bool is_version = of_version && !written.is_map();
    add(tosca_constraint(
        "equal", is_version ? Value{scalar_text(written)} : read_value(written, context), subject));
    return;
  }
  for (const Item& item : items) {
    for (const Item& constraint : item.entries())
      add(read_constraint(constraint, schema, subject, context));
  }
}

void add_property_tests(List& clauses, const Item& properties, const Definitions& definitions,
                        const List& path, const Context& context) {
  for (const Item& property : named_items(properties)) {
    List arguments = path;
    arguments.emplace_back(property.name());
    add_tests(clauses, property, definitions.get(property.name()).schema,
              tosca_call("get_property", std::move(arguments)), context);
  }
}

/// A filter names a capability, or its type.
const OrderedMap<CapabilityDefinition>::Entry* capability_for(const Item& written, const Type& node,
                                                              const Context& context) {
  if (const auto position = node.capabilities.position_of(written.name()))
    return &node.capabilities.entry(*position);
  const Type* type = context.catalog.lookup(Kind::capability, written.name(), written);
  for (const auto& entry : node.capabilities) {
    if (type != nullptr && entry.second.type != nullptr && entry.second.type->is_a(*type))
      return &entry;
  }
  return nullptr;
}

bool has_all(const Definitions& definitions, const Item& properties) {
  const std::vector<Item> named = named_items(properties);
  return std::all_of(named.begin(), named.end(),
                     [&](const Item& item) { return definitions.contains(item.name()); });
}

bool is_operator(const Item& entry) {
  return is_among(entry.name(), {"and", "or", "not", "assert"});
}

List read_clauses(const Item& written, const Context& context) {
  List clauses;
  for (const Item& item : one_or_more(written)) {
    for (const Item& entry : item.entries()) {
      if (!is_operator(entry)) {
        List tests;
        add_tests(tests, entry, {}, tosca_call("get_attribute", List{"SELF", entry.name()}),
                  context);
        clauses.push_back(all_of(std::move(tests)));
        continue;
      }
      List parts = read_clauses(entry, context);
      if (parts.empty()) entry.error("this condition needs at least one clause");
      // `not` holds if none of its clauses does.
      Value joined =
          tosca_call(is_among(entry.name(), {"or", "not"}) ? "or" : "and", std::move(parts));
      clauses.push_back(entry.name() == "not" ? tosca_call("not", std::move(joined)) : joined);
    }
  }
  return clauses;
}

}  // namespace

Value read_node_filter(const Item& written, const List& path, const Type* judged,
                       const Context& context) {
  if (!written) return {};
  if (is_2(written)) return read_clause(written, context);
  if (!check_keys(written, {"properties", "capabilities"})) return {};
  static const Type unknown;
  const Type& type = judged != nullptr ? *judged : unknown;
  List clauses;
  add_property_tests(clauses, written["properties"], type.features.properties, path, context);
  for (const Item& item : named_items(written["capabilities"])) {
    check_keys(item, {"properties"});
    const auto* capability = capability_for(item, type, context);
    List inner = path;
    inner.insert(inner.end(),
                 {"CAPABILITY", capability != nullptr ? capability->first : item.name()});
    add_property_tests(
        clauses, item["properties"],
        (capability != nullptr ? capability->second.features : unknown.features).properties, inner,
        context);
  }
  return all_of(std::move(clauses));
}

bool can_pass(const Item& filter, const Type& type, const Context& context) {
  if (!filter.is_map() || is_2(filter)) return true;
  const std::vector<Item> capabilities = named_items(filter["capabilities"]);
  return has_all(type.features.properties, filter["properties"]) &&
         std::all_of(capabilities.begin(), capabilities.end(), [&](const Item& item) {
           const auto* capability = capability_for(item, type, context);
           return capability != nullptr &&
                  has_all(capability->second.features.properties, item["properties"]);
         });
}

Value read_condition(const Item& written, const Context& context) {
  if (!is_2(written)) return all_of(read_clauses(written, context));
  List clauses;
  for (const Item& item : one_or_more(written)) clauses.push_back(read_clause(item, context));
  return all_of(std::move(clauses));
}

std::vector<Item> attributes_tested(const Item& condition) {
  std::vector<Item> tested;
  for (const Item& item : one_or_more(condition)) {
    if (!item.is_map() || is_2(item)) continue;
    for (const Item& entry : item.entries()) {
      const std::vector<Item> found =
          is_operator(entry) ? attributes_tested(entry) : std::vector<Item>{entry};
      tested.insert(tested.end(), found.begin(), found.end());
    }
  }
  return tested;
}

}  // namespace tutti::tosca
