#include "engine/deploy/declarations.hpp"

#include <fmt/format.h>

#include "engine/deploy/schema.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/tosca/scalars.hpp"

namespace tutti {
namespace {

void check(Value& value, const Parameter& declared, const Plan& plan, const std::string& subject,
           Refusal& refusal) {
  if (value.is_null() && declared.default_value) value = *declared.default_value;
  if (value.is_null()) {
    if (declared.required) refusal.add(subject + " is required, but has no value");
  } else if (declared.schema) {
    // Templates of 1.x often leave an input's type out, or take a number as text.
    if (value.is_string() && !has_strict_values(plan)) {
      value = value_from_tosca_text(value.as_string(), *declared.schema, plan);
    }
    refusal.add_all(check_schema(value, *declared.schema, plan, subject), "constraint_error");
  }
}

/// `visit` takes a value, its declaration, and its name for messages.
template <typename AnyNode, typename Visit>
void for_each_declared(AnyNode& node, Visit visit) {
  const auto visit_all = [&](auto& owner, const std::string& place) {
    for (const auto& [name, declared] : owner.declarations) {
      if (auto* value = owner.properties.find(name)) {
        visit(*value, declared,
              fmt::format("property '{}' of {}node '{}'", name, place, node.name));
      }
    }
  };
  visit_all(node, "");
  for (auto& [name, capability] : node.capabilities) {
    if (!capability.declarations.empty())
      visit_all(capability, fmt::format("capability '{}' of ", name));
  }
}

}  // namespace

void check_declared(Plan& plan, Refusal& refusal) {
  for (auto& entry : plan.nodes) {
    for_each_declared(entry.second,
                      [&](Value& value, const Parameter& declared, const std::string& subject) {
                        check(value, declared, plan, subject, refusal);
                      });
  }
}

void check_declared(const Plan& plan, const std::vector<Instance>& instances) {
  Refusal refusal;
  for (const Instance& instance : instances) {
    const Node& node = plan.nodes.at(instance.node);
    for_each_declared(
        node, [&](const Value& written, const Parameter& declared, const std::string& name) {
          if (!contains_call(written)) return;
          const std::string subject = fmt::format("{}, at index {},", name, instance.index - 1);
          try {
            Value value = Evaluator{plan}.evaluate(written, {.self = {&node, &instance}});
            check(value, declared, plan, subject, refusal);
          } catch (const Error& error) {
            refusal.add(fmt::format("{} cannot be evaluated: {}", subject, error.what()));
          }
        });
    refusal.throw_if_any();
  }
}

}  // namespace tutti
