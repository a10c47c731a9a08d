#pragma once

#include <string_view>

#include "core/value.hpp"
#include "workflows/builtin/progress.hpp"
#include "workflows/graph/build_graph.hpp"

namespace tutti {

/// The instances that pass the filters `type_names`, `node_ids` and `node_instance_ids`.
[[nodiscard]] InstanceIds selected(const Progress& progress);

/// Throws Error for a filter's name that is a slip of a real one. Any other name that matches
/// nothing gets a warning: the same call may be meant for many different deployments.
void check_filters(Progress& progress);

[[nodiscard]] InstanceIds all_instances(const Topology& topology);

/// Throws Error unless `id`, given in `parameter`, is an instance's.
void require_instance(const Topology& topology, std::string_view parameter, const std::string& id);

/// The parameter's ids, each checked in that way.
[[nodiscard]] Strings instance_ids(const Progress& progress, std::string_view parameter);

/// What `run_by_dependency_order` asks for.
[[nodiscard]] Order requested_order(const Progress& progress, bool otherwise);

}  // namespace tutti
