#include <cstdlib>

#include <fmt/format.h>

#include "core/python_text.hpp"
#include "core/utf8.hpp"
#include "plugins/script/ctx/state.hpp"

namespace tutti::ctx {
namespace {

void conclude(State& state) {
  if (!std::exchange(state.has_concluded, true)) return;
  state.verdict = Outcome::fatal("ctx may only abort or return once");
  throw invalid(state.verdict->message);
}

std::string message_in(const Map& arguments, std::string_view fallback) {
  const Value& message = arguments.get("message");
  return message.truthy() ? to_printable_utf8(python_str(message)) : std::string{fallback};
}

/// A number, with or without the prefix for JSON.
std::optional<Duration> delay_in(const Map& arguments) {
  const Value& delay = arguments.get("retry_after");
  if (delay.is_null()) return std::nullopt;
  const std::string text = python_str(delay);
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !(seconds >= 0)) {
    throw invalid(fmt::format("a retry's delay must be a number of seconds, not '{}'", text));
  }
  return from_seconds(seconds);
}

Outcome take_retry(Words& words) {
  const Map arguments = words.take_arguments({"message", "retry_after"});
  return Outcome::retry(message_in(arguments, "the script asked for a retry"), delay_in(arguments));
}

/// The call fails, so that `set -e` ends the script there.
void stop_with(State& state, Outcome verdict) {
  conclude(state);
  state.reply.status = 1;
  state.reply.errors = verdict.message + "\n";
  state.verdict = std::move(verdict);
}

}  // namespace

void set_result(State& state, Words& words) {
  Map arguments = words.take_arguments({"value"}, 1);
  conclude(state);
  state.success.result = std::move(arguments.at("value"));
}

void abort_operation(State& state, Words& words) {
  const Map arguments = words.take_arguments({"message"});
  stop_with(state, Outcome::fatal(message_in(arguments, "the script aborted the operation")));
}

void retry_operation(State& state, Words& words) {
  stop_with(state, take_retry(words));
}

void retry_on_success(State& state, Words& words) {
  state.success = take_retry(words);
}

void record_exception(State& state, Words& words) {
  const Map arguments = words.take_arguments({"kind", "message", "retry_after"}, 1);
  if (state.verdict && state.verdict->kind == Outcome::Kind::fatal) return;
  const std::string& kind = arguments.at("kind").as_string();
  std::string message = message_in(arguments, "the script raised " + kind);
  if (kind == "NonRecoverableError") {
    state.verdict = Outcome::fatal(std::move(message));
  } else if (kind == "OperationRetry") {
    state.verdict = Outcome::retry(std::move(message), delay_in(arguments));
  } else {
    state.verdict = Outcome::failed(std::move(message), delay_in(arguments));
  }
}

}  // namespace tutti::ctx
