#pragma once

#include "engine/model/plan.hpp"

// The parts of a plan, in the shapes that Cloudify's clients read.

namespace tutti::api {

[[nodiscard]] Map show_plan(const Plan& plan);

[[nodiscard]] Map show_node(const Node& node);
[[nodiscard]] Map show_outputs(const OrderedMap<Output>& outputs);
[[nodiscard]] Map show_workflow(const std::string& name, const Workflow& workflow);
[[nodiscard]] Map show_groups(const Plan& plan);
[[nodiscard]] Map show_scaling_groups(const Plan& plan);

}  // namespace tutti::api
