#include "engine/cloudify/outputs.hpp"

namespace tutti::cloudify {
namespace {

OrderedMap<Output> read_values(const Section& section, Calls& calls) {
  OrderedMap<Output> outputs;
  for (const auto& [name, written] : section) {
    written.expect_keys({"value", "description"});
    const Item value = written.required("value");
    calls.add(outputs.set(name, {value.value(), written["description"].text().value_or("")}).value,
              {}, value);
  }
  return outputs;
}

/// Without `calls`, a value cannot be a function call.
OrderedMap<List> read_labels(const Section& section, Calls* calls) {
  OrderedMap<List> labels;
  for (const auto& [name, written] : section) {
    written.expect_keys({"values"});
    List& values = labels[name];
    for (const Item& item : written.required("values").items()) {
      const Value& value = values.emplace_back(item.value());
      if (!is_call(value)) {
        item.expect(Value::Kind::string);
      } else if (calls != nullptr) {
        calls->add(value, {.kind = Place::Kind::label}, item);
      } else {
        item.error("a blueprint's label cannot be a function call",
                   "the section 'labels', for deployments, takes them");
      }
    }
  }
  return labels;
}

}  // namespace

void read_outputs(const Sections& sections, Calls& calls, Plan& plan) {
  plan.outputs = read_values(sections.outputs, calls);
  plan.capabilities = read_values(sections.capabilities, calls);
  plan.labels = read_labels(sections.labels, &calls);
  plan.blueprint_labels = read_labels(sections.blueprint_labels, nullptr);
  for (const auto& [name, written] : sections.resource_tags)
    calls.add(plan.resource_tags.set(name, written.value()), {}, written);
}

}  // namespace tutti::cloudify
