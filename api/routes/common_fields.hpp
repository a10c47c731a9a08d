#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/http/fields.hpp"
#include "storage/common.hpp"
#include "storage/executions.hpp"
#include "storage/history.hpp"

// What several resources show or read in the same way.

namespace tutti::api {

/// Null for empty text, and for no time.
[[nodiscard]] Value or_null(const std::string& text);
[[nodiscard]] Value show_time(const std::optional<Time>& time);

[[nodiscard]] Value show_labels(const std::vector<Label>& labels);

/// `fields`, and those that every tenant's resource has.
[[nodiscard]] Map with_ownership(Map fields, const Ownership& ownership);

/// The values of a workflow's parameters.
[[nodiscard]] Map show_arguments(Map parameters);
[[nodiscard]] Map show_event(const EventRecord& record);
[[nodiscard]] Map show_execution(const ExecutionRecord& execution);

/// `settings`, with what a request's body changes in them.
[[nodiscard]] ExecutionSettings read_settings(const http::Fields& body, ExecutionSettings settings);

}  // namespace tutti::api
