#include "cli/views/progress.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/views/names.hpp"

namespace tutti::cli {
namespace {

using std::chrono::seconds;

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t done = 0; done < times; ++done) result += text;
  return result;
}

std::string whole_seconds(Duration duration) {
  if (duration < seconds{1}) return "0 s";
  return format_duration(std::chrono::floor<seconds>(duration));
}

std::size_t count_from(const Value& value) {
  return value.is_integer() ? static_cast<std::size_t>(value.as_integer()) : 0;
}

std::string attempt_of(const Value& operation) {
  const Value& retries = operation["max_retries"];
  const bool is_limited = retries.is_integer() && retries.as_integer() >= 0;
  return fmt::format("attempt {}{}", count_from(operation["attempt"]),
                     is_limited ? fmt::format(" of {}", retries.as_integer() + 1) : "");
}

Line row(Span state, const Value& operation, std::string detail) {
  return {std::move(state),
          {subject_name(operation), Style::bold},
          {short_operation(text_of(operation["name"]))},
          {std::move(detail), Style::dim}};
}

Line running_row(const Value& operation, Time now) {
  const Time since = parse_time(text_of(operation["started_at"])).value_or(now);
  const bool is_repeat = count_from(operation["attempt"]) > 1;
  return row({"running", Style::cyan}, operation,
             whole_seconds(now - since) + (is_repeat ? ", " + attempt_of(operation) : ""));
}

Line waiting_row(const Value& operation, Time now) {
  const Time due = parse_time(text_of(operation["retry_at"])).value_or(now);
  const std::string delay = whole_seconds(std::chrono::ceil<seconds>(due - now));
  const bool spends_attempt = operation["pending_since"].is_null();
  return row({"waiting", Style::yellow}, operation,
             (spends_attempt ? fmt::format("retry in {}, {}: ", delay, attempt_of(operation))
                             : fmt::format("next look in {}: ", delay)) +
                 headline(text_of(operation["message"])));
}

}  // namespace

Line progress_bar(const Value& execution, Duration elapsed, std::size_t columns) {
  const std::size_t total = count_from(execution["total_operations"]);
  const std::size_t finished = std::min(count_from(execution["finished_operations"]), total);
  const std::size_t length = std::min<std::size_t>(columns / 3, 40);
  const std::size_t filled = total > 0 ? length * finished / total : 0;
  const std::string& status = execution["status"].as_string();
  const bool is_usual = status == "started" || status == "pending";
  return {{text_of(execution["workflow_id"]) + "  ", Style::bold},
          {repeated("█", filled), Style::green},
          {repeated("░", length - filled), Style::dim},
          {fmt::format("  {}/{} operations  ", finished, total)},
          {whole_seconds(elapsed), Style::dim},
          {is_usual ? "" : "  " + status, Style::yellow}};
}

Lines activity_lines(const Activity& activity, Time now) {
  Lines rows;
  for (const Value& operation : activity.running.items) rows.push_back(running_row(operation, now));
  for (const Value& operation : activity.waiting.items) rows.push_back(waiting_row(operation, now));
  const bool is_cut = rows.size() < activity.running.total + activity.waiting.total;
  Lines lines = align(std::move(rows), "  ");
  if (is_cut) {
    lines.push_back({{fmt::format("  in all, {} running and {} waiting to retry",
                                  activity.running.total, activity.waiting.total),
                      Style::dim}});
  }
  return lines;
}

}  // namespace tutti::cli
