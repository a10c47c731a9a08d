#include "cli/views/names.hpp"

#include <array>
#include <ctime>

#include <fmt/format.h>

#include "cli/client/executions.hpp"
#include "core/json.hpp"
#include "core/time.hpp"

namespace tutti::cli {

std::string short_operation(std::string_view name) {
  for (const std::string_view prefix :
       {"cloudify.interfaces.lifecycle.", "cloudify.interfaces.relationship_lifecycle.",
        "cloudify.interfaces.", "Standard.", "Configure."}) {
    if (name.starts_with(prefix)) return std::string{name.substr(prefix.size())};
  }
  return std::string{name};
}

std::string subject_name(const Value& item) {
  if (!item["target_id"].truthy()) return text_of(item["node_instance_id"]);
  return text_of(item["source_id"]) + " -> " + text_of(item["target_id"]);
}

std::string local_time(const Value& timestamp, const char* format) {
  const std::optional<Time> time = parse_time(text_of(timestamp));
  if (!time) return {};
  const std::time_t seconds = std::chrono::system_clock::to_time_t(*time);
  std::tm fields{};
  std::array<char, 64> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), format, localtime_r(&seconds, &fields))};
}

std::string headline(std::string_view message) {
  const std::string_view line = message.substr(0, message.find('\n'));
  return std::string{line.ends_with(':') ? line.substr(0, line.rfind("; ")) : line};
}

std::string as_text(const Value& value) {
  return value.is_string() ? value.as_string() : to_json(value);
}

std::string execution_title(const Value& execution) {
  return fmt::format("{}{} of '{}'", execution["is_dry_run"].truthy() ? "dry run of " : "",
                     text_of(execution["workflow_id"]), text_of(execution["deployment_id"]));
}

Span execution_status(const Value& execution, bool may_run) {
  const std::string& status = execution["status"].as_string();
  if (has_succeeded(execution)) return {"completed", Style::green};
  if (has_ended(execution)) return {status, status == "failed" ? Style::red : Style::yellow};
  if (!may_run) return {"interrupted", Style::yellow};
  return {status == "started" ? "running" : status, Style::cyan};
}

Span instance_state(const std::string& state) {
  if (state == "started") return {state, Style::green};
  return {state, state == "uninitialized" || state == "deleted" ? Style::dim : Style::yellow};
}

}  // namespace tutti::cli
