#pragma once

#include "cli/terminal/text.hpp"
#include "core/value.hpp"

namespace tutti::cli {

/// The preview of an update: what differs, the instances affected, and the operations to be run.
[[nodiscard]] Lines preview_lines(const Value& update);

}  // namespace tutti::cli
