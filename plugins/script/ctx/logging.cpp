#include <fmt/format.h>

#include "core/python_text.hpp"
#include "core/utf8.hpp"
#include "plugins/script/ctx/state.hpp"

namespace tutti::ctx {
namespace {

/// Words fill the message's placeholders, as in Python, and those left over follow it.
std::string take_message(Words& words) {
  if (words.left() == 0) throw invalid(fmt::format("'{}' needs a message", words.subject()));
  std::string format = python_str(words.take());
  if (words.left() == 0) return format;

  std::string message;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::string_view pair = std::string_view{format}.substr(at, 2);
    if (words.left() > 0 && (pair == "%s" || pair == "%d" || pair == "%r")) {
      message += pair == "%r" ? python_repr(words.take()) : python_str(words.take());
      ++at;
    } else {
      message += format[at];
      if (pair == "%%") ++at;
    }
  }
  while (words.left() > 0) message += " " + python_str(words.take());
  return message;
}

/// A script may log as much as it may print.
bool has_room_for(State& state, const std::string& message) {
  if (state.logged_lines > max_output_lines) return false;
  state.logged_size += message.size();
  if (++state.logged_lines <= max_output_lines && state.logged_size <= max_output_size) return true;
  state.logged_lines = max_output_lines + 1;
  state.context.log(LogLevel::warning,
                    fmt::format("[more than {} messages or {} MiB: the rest are not logged]",
                                max_output_lines, max_output_size >> 20));
  return false;
}

}  // namespace

void use_logger(State& state, Words& words) {
  static const OrderedMap<LogLevel> levels{
      {"debug", LogLevel::debug},    {"info", LogLevel::info},   {"warning", LogLevel::warning},
      {"warn", LogLevel::warning},   {"error", LogLevel::error}, {"exception", LogLevel::error},
      {"critical", LogLevel::error}, {"fatal", LogLevel::error}};
  const LogLevel* level = levels.find(words.take_name());
  if (level == nullptr) throw words.unknown_name(levels.keys());
  const std::string message = to_printable_utf8(take_message(words));
  if (has_room_for(state, message)) state.context.log(*level, message);
}

void send_event(State& state, Words& words) {
  const std::string message = to_printable_utf8(take_message(words));
  if (has_room_for(state, message)) state.context.send_event(message);
}

}  // namespace tutti::ctx
