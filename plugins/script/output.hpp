#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "plugins/script/ctx/session.hpp"

namespace tutti {

/// Logs what a script writes, as `<out> ` and `<err> ` lines, and remembers the last of it.
class ScriptOutput {
 public:
  /// A stream that is not logged does not appear in a failure's message either.
  explicit ScriptOutput(OperationContext& context, bool log_stdout = true, bool log_stderr = true)
      : context_{context}, log_stdout_{log_stdout}, log_stderr_{log_stderr} {}

  void add(Stream stream, std::string_view line);

  /// "scripts/start.sh exited with status 3; its last lines:" and those lines.
  [[nodiscard]] std::string failure(std::string_view title, const ProcessExit& exit) const;

 private:
  OperationContext& context_;
  bool log_stdout_;
  bool log_stderr_;
  std::deque<std::string> last_lines_;
  std::size_t last_size_ = 0;
};

/// How the attempt ended, given how its script did and what it told `ctx`.
[[nodiscard]] Outcome script_outcome(std::string_view title, const ProcessExit& exit,
                                     const CtxSession& session, const ScriptOutput& output);

/// Runs `attempt`. An Error that it throws is a final failure, unless its kind is `unavailable`.
[[nodiscard]] Outcome outcome_of(const std::function<Outcome()>& attempt);

}  // namespace tutti
