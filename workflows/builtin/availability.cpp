#include "workflows/builtin/availability.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti {
namespace {

struct Activity {
  std::size_t total = 0;
  std::size_t started = 0;
  std::size_t absent = 0;

  explicit Activity(const StateCounts& states)
      : started{states.get("started")},
        absent{states.get("uninitialized") + states.get("deleted")} {
    for (const auto& [state, count] : states) total += count;
  }

  [[nodiscard]] bool is(const Value& rule) const {
    if (rule == "all") return started == total;
    if (rule == "none") return started == 0;
    return rule == "partial" && started < total && absent < total;
  }

  [[nodiscard]] std::string describe() const {
    if (total == 0) return "the deployment has no node instances";
    if (started == total) return "every node instance is already started";
    if (absent == total) return "the deployment is not installed";
    return fmt::format("{} of {} are started", started, count_of(total, "node instance"));
  }
};

bool has_node_of_type(const Plan& plan, const Strings& types) {
  return std::ranges::any_of(plan.nodes, [&types](const auto& entry) {
    return std::ranges::find_first_of(entry.second.type_hierarchy, types) !=
           entry.second.type_hierarchy.end();
  });
}

}  // namespace

std::string why_unavailable(const Plan& plan, const Workflow& workflow, const StateCounts& states) {
  const Map& rules = workflow.availability_rules;
  if (rules.get("available") == false) return "its blueprint has switched it off";

  if (const Value& types = rules.get("node_types_required"); types.truthy()) {
    const Strings wanted = types.as_strings();
    if (!has_node_of_type(plan, wanted)) return "it needs a node of type " + join(wanted, " or ");
  }

  const Value& allowed = rules.get("node_instances_active");
  if (!allowed.truthy()) return {};
  const Activity activity{states};
  // `stop` leaves instances `started`, so by its own rule `start` could never follow it.
  if (workflow.task == "cloudify.plugins.workflows.start" && activity.is("all")) return {};
  const auto holds = [&activity](const Value& rule) { return activity.is(rule); };
  return std::ranges::any_of(allowed.as_list(), holds) ? "" : activity.describe();
}

}  // namespace tutti
