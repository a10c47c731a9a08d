#include "cli/views/events.hpp"

#include "cli/client/client.hpp"
#include "cli/views/names.hpp"
#include "core/text.hpp"

namespace tutti::cli {
namespace {

/// An event's type, or a log line's level.
std::string kind_of(const Value& event) {
  return text_of(event[event["event_type"].is_null() ? "level" : "event_type"]);
}

bool is_shown(const std::string& kind, EventDetail detail) {
  if (kind == "workflow_node_event" || kind == "debug") return detail == EventDetail::all;
  if (kind == "workflow_succeeded" || kind == "workflow_failed" || kind == "workflow_cancelled") {
    return detail >= EventDetail::history;  // The command has its own last word.
  }
  return kind != "task_started" || detail != EventDetail::live;
}

Style style_of(const std::string& kind) {
  if (kind.ends_with("_succeeded")) return Style::green;
  if (kind.ends_with("_failed") || kind == "error") return Style::red;
  if (kind == "task_rescheduled" || kind == "workflow_cancelled" || kind == "warning") {
    return Style::yellow;
  }
  return Style::plain;
}

/// "Task failed 'TASK' [retry 1/3] -> cause" becomes "failed [retry 1/3]: cause".
std::string without_task_name(const std::string& message) {
  constexpr std::string_view start = "Task ";
  const std::size_t open = message.find(" '");
  const std::size_t close = open == std::string::npos ? open : message.find('\'', open + 2);
  if (!message.starts_with(start) || close == std::string::npos || open < start.size())
    return message;
  std::string text = message.substr(start.size(), open - start.size()) + message.substr(close + 1);
  if (const std::size_t arrow = text.find(" -> "); arrow != std::string::npos)
    text.replace(arrow, 4, ": ");
  return text;
}

std::string message_of(const Value& event, const std::string& kind, EventDetail detail) {
  std::string message = text_of(event["message"]);
  if (detail == EventDetail::all || !kind.starts_with("task_")) return message;
  // A script's last lines have just been shown as its log.
  return without_task_name(detail == EventDetail::history ? message : headline(message));
}

}  // namespace

Lines event_lines(const List& events, EventDetail detail) {
  const char* time_format = detail >= EventDetail::history ? "%F %T  " : "%T  ";
  Lines lines;
  for (const Value& event : events) {
    const std::string kind = kind_of(event);
    if (!is_shown(kind, detail)) continue;
    Line line{{local_time(event["reported_timestamp"], time_format), Style::dim}};
    if (const std::string subject = subject_name(event); !subject.empty()) {
      const std::string operation = short_operation(text_of(event["operation"]));
      line.push_back({one_line(subject), Style::bold});
      line.push_back({operation.empty() ? ": " : " " + one_line(operation) + ": "});
    }
    // Indented, so that no script can pass its output off as an event.
    line.push_back({replace_all(message_of(event, kind, detail), "\n", "\n    "), style_of(kind)});
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace tutti::cli
