#pragma once

#include <string>

#include "cli/client/client.hpp"

namespace tutti::cli {

/// Whether a filter limits `execution` to some of the instances.
[[nodiscard]] bool is_partial(const Value& execution);

/// Runs workflows on the deployment that the arguments name, and shows their progress. What starts
/// or resumes one gives the execution as it was last seen, having told the user how it ended.
class Session {
 public:
  /// What the command does once a whole execution has succeeded, and `resume` would not.
  enum class Afterwards { nothing, delete_deployment };

  explicit Session(const Arguments& arguments, Afterwards afterwards = Afterwards::nothing);

  [[nodiscard]] Client& client() { return client_; }

  /// What `-p` says, read as the types that `workflow` declares.
  [[nodiscard]] Map parameters_for(const std::string& workflow);

  /// `fields` are added to the request.
  Value start(const std::string& workflow, const Map& parameters, const Map& fields = {});

  /// Sends a request that starts an execution, and gives the reply.
  Value submit(const std::string& path, Map fields);
  Value watch(const Value& execution, std::int64_t cursor = 0);

  Value resume(Value execution);

  /// The deployment's current execution, if it is an unfinished run of `workflow` that repeating
  /// the command should carry on with.
  [[nodiscard]] std::optional<Value> left_unfinished(const std::string& workflow,
                                                     const Map& parameters = {});

  /// Cancels the executions that a killed command left.
  void abandon_interrupted();

  void say(const std::string& message);

  /// Prints the answer to --json, and gives the exit status. A null execution is a success for
  /// which nothing had to run.
  [[nodiscard]] int finish(const Value& execution);

 private:
  void report(const Value& execution);
  [[nodiscard]] std::string how_to_resume(const Value& execution);

  const Arguments& arguments_;
  Afterwards afterwards_;
  Time began_ = current_time();
  Client client_;
};

}  // namespace tutti::cli
