#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/common/cloud/host.hpp"
#include "plugins/sdk/registry.hpp"

// A cloud operation is written from top to bottom, as if it could block. Where it has to wait, the
// attempt ends and a later one starts from the top again; so each step must be repeatable, or be
// wrapped in `once`.

namespace tutti::cloud {

/// Ends an attempt early. It is no std::exception, so code that handles errors lets it by.
struct Interruption {
  Outcome outcome;
  bool by_trouble = false;
};

/// How a wait is paced: it asks again soon at first, then ever more slowly.
struct Pace {
  /// The longest pause. The default is the operation's retry interval.
  std::optional<Duration> interval;
  /// In all. The default is what the operation's retries would take at that interval, but at least
  /// five minutes.
  std::optional<Duration> patience;
};

class Attempt {
 public:
  Attempt(OperationContext& operation_context, const Settings& plugin_settings);

  OperationContext& context;
  const Settings& settings;
  Host host;

  /// How many of its requests so far may have changed something in the cloud.
  int possible_changes = 0;

  /// An input of the operation; null if there is none.
  [[nodiscard]] const Value& input(std::string_view name) const;

  // The ends of the relationship. Each fails an operation that a blueprint has mapped on a node.
  [[nodiscard]] InstanceContext& source() const;
  [[nodiscard]] InstanceContext& target() const;

  /// Ends the attempt as pending, which holds no thread and spends no retries. `what` completes
  /// "waiting for ..."; the same words continue the same wait, so keep changing details out of
  /// them. Past its patience the operation fails for good.
  [[noreturn]] void wait_for(const std::string& what, const Pace& pace = {});

  /// Ends the attempt because the cloud is failing or throttling. The operation is pending for
  /// `patience` of unbroken trouble, and then fails as one that may be retried.
  [[noreturn]] void back_off(const std::string& trouble, Duration patience,
                             std::optional<Duration> delay = std::nullopt);

  /// What an earlier attempt at this operation noted; null if none did.
  [[nodiscard]] const Value& note(std::string_view name) const;
  /// On disk when this returns, with all changed runtime properties. Null erases. The notes are a
  /// runtime property for as long as the operation is unfinished.
  void set_note(const std::string& name, Value value);

  /// Runs `step` unless an earlier attempt got through it, and gives what it returned then. A kill
  /// can still fall between the step and its note.
  Value once(const std::string& name, const std::function<Value()>& step);
  /// The same, for a step without a result.
  void do_once(const std::string& name, const std::function<void()>& step);
  /// Once an operation, however many attempts that takes.
  void warn(const std::string& message);

  /// For `executor`: keeps or drops the notes, as `outcome` calls for.
  void finish(const Outcome& outcome);

 private:
  /// How long the operation has been held up by `reason`, which is noted under `kind`.
  Duration time_spent(const std::string& kind, const std::string& reason);
  void write_notes();

  std::string notes_property_;
  Map notes_;
  bool troubled_ = false;
};

using Operation = std::function<Value(Attempt&)>;

/// An Error of the kind `unavailable` is worth a retry; any other is final, and so is the same as
/// `refuse`.
[[nodiscard]] Executor executor(Settings settings, Operation operation);
/// For an operation that has no result.
[[nodiscard]] Executor action(Settings settings, std::function<void(Attempt&)> operation);

/// For one that works on a plugin's own view of the attempt, which is made from that alone.
template <typename View>
[[nodiscard]] Executor action_on(const Settings& settings, void (*operation)(View&)) {
  return action(settings, [operation](Attempt& attempt) {
    View view{attempt};
    operation(view);
  });
}

/// Whether a name in `hierarchy` ends with `type`, so that a prefix from an import does not count.
[[nodiscard]] bool has_type(const Strings& hierarchy, std::string_view type);

/// Fails the operation for good.
[[noreturn]] void refuse(const std::string& cause);

}  // namespace tutti::cloud
