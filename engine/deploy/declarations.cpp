#include "engine/deploy/declarations.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/deploy/schema.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/tosca/functions.hpp"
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

bool needs_only_inputs(const Value& value) {
  bool only = true;
  for_each_call(value, [&](const Call& call) {
    only = only && (call.name == "tosca.get_input" || is_pure_tosca_function(call.name));
  });
  return only;
}

void check_operation_inputs(const Node& node, const Plan& plan, Refusal& refusal) {
  for (const auto& [operation, declarations] : node.input_declarations) {
    for (const auto& [name, declared] : declarations) {
      Value value = node.operations.get(operation).inputs.get(name);
      check(value, declared, plan,
            fmt::format("input '{}' of operation '{}' of node '{}'", name, operation, node.name),
            refusal);
    }
  }
}

/// How many targets a node's assignments of one requirement ask for; null if no input decides that,
/// or if it differs from instance to instance.
Value targets_asked(const Node& node, const std::string& requirement, const Plan& plan) {
  constexpr std::int64_t plenty = std::int64_t{1} << 32;
  std::vector<const Relationship*> all;
  for (const Relationship& one : node.relationships) all.push_back(&one);
  for (const OpenRequirement& open : node.open_requirements) all.push_back(&open.relationship);
  std::erase_if(all, [&](const Relationship* one) { return one->name != requirement; });
  if (std::ranges::none_of(all, [](const Relationship* one) { return is_call(one->count); }))
    return {};
  std::int64_t total = 0;
  for (const Relationship* one : all) {
    try {
      const Parties ends{
          .source = {&node}, .target = {plan.nodes.find(one->target)}, .relationship = one};
      const Value count = Evaluator{plan}.evaluate(one->count, ends);
      if (!count.is_integer()) return {};
      total += std::clamp<std::int64_t>(count.as_integer(), 0, plenty);
    } catch (const Error&) {
      return {};  // Reported when the links are made.
    }
  }
  return total;
}

}  // namespace

void check_counts(const Plan& plan, Refusal& refusal) {
  for (const auto& [name, node] : plan.nodes) {
    for (const auto& [requirement, declared] : node.count_declarations) {
      Value total = targets_asked(node, requirement, plan);
      check(total, declared, plan,
            fmt::format("the count of requirement '{}' of node '{}'", requirement, name), refusal);
    }
  }
}

void settle_from_inputs(Plan& plan) {
  if (plan.runtime_only_evaluation) return;
  Evaluator evaluator{plan};
  for (auto& entry : plan.nodes) {
    const Parties own{.self = {&entry.second}};
    for_each_declared(entry.second,
                      [&](Value& value, const Parameter& declared, const std::string& subject) {
                        if (!needs_only_inputs(value)) return;
                        try {
                          value = evaluator.evaluate(value, own);
                        } catch (const Error&) {
                          return;  // Reported when all calls are resolved.
                        }
                        Refusal ignored;
                        check(value, declared, plan, subject, ignored);
                      });
  }
}

void check_declared(Plan& plan, Refusal& refusal) {
  for (auto& entry : plan.nodes) {
    check_operation_inputs(entry.second, plan, refusal);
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
