#pragma once

#include "core/value.hpp"
#include "storage/statuses.hpp"

namespace tutti::api {

[[nodiscard]] Map show_progress(const ExecutionProgress& execution);
[[nodiscard]] Map show_status(const DeploymentStatus& deployment);

}  // namespace tutti::api
