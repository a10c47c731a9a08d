#include "engine/deploy/resolve.hpp"

#include <cstdint>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/json.hpp"
#include "engine/deploy/bind.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/functions/plan_values.hpp"

namespace tutti {
namespace {

// Each result replaces its call at once, so a later reference to it finds the work done.
// A failure is not remembered like that, so the search for more of them is cut short.
void evaluate_in_place(Plan& plan, Refusal& refusal) {
  Evaluator evaluator{plan};
  std::set<std::string> causes;  // A value that refers to a broken one fails for the same cause.
  int failures_left = 100;
  change_each_value(plan, [&](Value& value, const Site& site) {
    const bool waits = plan.runtime_only_evaluation && site.kind == Site::Kind::ordinary;
    if (waits || failures_left == 0 || !contains_call(value)) return;
    try {
      value = evaluator.evaluate(value, site.parties);
    } catch (const Error& error) {
      // Cloudify never evaluates these, so a blueprint that works there may hold a broken one.
      if (site.kind == Site::Kind::relationship_property) return;
      failures_left = dynamic_cast<const LimitPassed*>(&error) != nullptr ? 0 : failures_left - 1;
      if (causes.insert(error.what()).second) {
        refusal.add(fmt::format("{}: {}", site.describe(), error.what()));
      }
    }
  });
}

void settle_number(Value& number, std::int64_t least, std::string_view what,
                   const std::string& owner, Refusal& refusal) {
  if (number.is_string()) number = value_from_text(number.as_string(), "integer");
  if (number.is_integer() && number.as_integer() >= least) return;
  const std::string subject = fmt::format("{} of '{}'", what, owner);
  if (is_call(number)) {
    refusal.add(fmt::format("{} is not known until run time", subject),
                "use a number, get_input or get_property");
  } else {
    refusal.add(fmt::format("{} must be a whole number that is not negative, but is {}", subject,
                            number.is_number() ? to_json(number) : describe(number.kind())));
  }
}

void settle_count(InstanceCount& count, const std::string& name, Refusal& refusal) {
  if (count.maximum == Value{"UNBOUNDED"}) count.maximum = -1;
  settle_number(count.current, 0, "the instance count", name, refusal);
  settle_number(count.minimum, 0, "min_instances", name, refusal);
  settle_number(count.maximum, -1, "max_instances", name, refusal);
}

/// A call may give a list of values, or null for none. One that needs the manager stays a call.
void add_label_values(const Value& value, List& values, const std::string& key, Refusal& refusal) {
  if (value.is_list()) {
    for (const Value& item : value.as_list()) add_label_values(item, values, key, refusal);
  } else if (is_call(value)) {
    values.push_back(value);
  } else if (value.is_map()) {
    refusal.add(fmt::format("a value of label '{}' must be a string, but is a map", key));
  } else if (!value.is_null()) {
    values.emplace_back(key_text(value));
  }
}

}  // namespace

void resolve_calls(Plan& plan, Refusal& refusal) {
  evaluate_in_place(plan, refusal);
  if (!refusal.reasons().empty()) return;
  for (auto& [name, node] : plan.nodes) settle_count(node.count, name, refusal);
  for (auto& [name, group] : plan.scaling_groups) settle_count(group.count, name, refusal);
  for (auto& [key, values] : plan.labels) {
    add_label_values(std::exchange(values, {}), values, key, refusal);
  }
}

}  // namespace tutti
