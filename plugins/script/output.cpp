#include "plugins/script/output.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/utf8.hpp"

namespace tutti {
namespace {

constexpr std::size_t max_last_lines = 10;
constexpr std::size_t max_last_size = 4096;

}  // namespace

void ScriptOutput::add(Stream stream, std::string_view line) {
  if (!(stream == Stream::out ? log_stdout_ : log_stderr_)) return;
  std::string text = to_printable_utf8(line);
  context_.log(LogLevel::info, (stream == Stream::out ? "<out> " : "<err> ") + text);
  if (text.empty()) return;
  if (text.size() > max_last_size) text = fmt::format("[a line of {} bytes]", line.size());
  last_lines_.push_back(std::move(text));
  last_size_ += last_lines_.back().size();
  // Whole lines only, so that a secret in one is still recognised.
  while (last_lines_.size() > max_last_lines || last_size_ > max_last_size) {
    last_size_ -= last_lines_.front().size();
    last_lines_.pop_front();
  }
}

std::string ScriptOutput::failure(std::string_view title, const ProcessExit& exit) const {
  std::string lines;
  for (const std::string& line : last_lines_) lines.append("\n").append(line);
  return fmt::format("{} {}{}{}", title, describe(exit),
                     lines.empty() ? "" : "; its last lines:", lines);
}

Outcome script_outcome(std::string_view title, const ProcessExit& exit, const CtxSession& session,
                       const ScriptOutput& output) {
  if (std::optional<Outcome> verdict = session.verdict()) return std::move(*verdict);
  if (exit.succeeded()) return session.outcome_of_success();
  return Outcome::failed(output.failure(title, exit));
}

Outcome outcome_of(const std::function<Outcome()>& attempt) {
  try {
    return attempt();
  } catch (const Error& error) {
    return error.kind() == Error::Kind::unavailable ? Outcome::failed(error.what())
                                                    : Outcome::fatal(error.what());
  }
}

}  // namespace tutti
