#pragma once

#include <string>
#include <string_view>

#include "cli/terminal/text.hpp"
#include "core/value.hpp"

// How the things that the API returns are called on the screen.

namespace tutti::cli {

/// An operation's name less what most share: "create", "establish", "validation.check_status".
[[nodiscard]] std::string short_operation(std::string_view name);

/// The instance of an event or an operation; "web_a1 -> db_b2" for a relationship.
[[nodiscard]] std::string subject_name(const Value& item);

/// A timestamp in the local zone, as strftime's `format` has it.
[[nodiscard]] std::string local_time(const Value& timestamp, const char* format);

/// A message's first line, less a last clause that only introduces the next ones.
[[nodiscard]] std::string headline(std::string_view message);

/// A string as it is, and anything else as JSON.
[[nodiscard]] std::string as_text(const Value& value);

/// "install of 'shop'"
[[nodiscard]] std::string execution_title(const Value& execution);

/// "completed", "failed"... An execution that reads as active is "interrupted" unless it `may_run`.
[[nodiscard]] Span execution_status(const Value& execution, bool may_run);

[[nodiscard]] Span instance_state(const std::string& state);

}  // namespace tutti::cli
