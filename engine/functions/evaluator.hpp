#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/value.hpp"
#include "engine/functions/call.hpp"
#include "engine/functions/environment.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// Calls, lists and maps inside one another, counted through every reference that is followed.
inline constexpr int max_evaluation_depth = 400;
/// What the calls in one value may produce, intermediate results included.
inline constexpr std::size_t max_bytes_per_value = std::size_t{64} << 20;
/// The same for all the values that one Evaluator is given, such as a whole plan's.
inline constexpr std::size_t max_bytes_per_evaluator = std::size_t{512} << 20;

/// A failure whose message is complete: the calls around it add nothing.
class CallFailed : public Error {
 public:
  explicit CallFailed(const std::string& message)
      : Error{Kind::invalid, message, "functions_evaluation_error"} {}
};

class LimitPassed : public CallFailed {
 public:
  using CallFailed::CallFailed;
};

/// A node, and which of its instances is meant where that is known.
struct Party {
  const Node* node = nullptr;
  const Instance* instance = nullptr;
};

/// What SELF, SOURCE and TARGET stand for.
struct Parties {
  Party self;
  Party source;
  Party target;
  const Relationship* relationship = nullptr;  ///< From `source` to `target`: TOSCA's SELF.

  // In a validation clause: what `$value` is, and the name of its type.
  const Value* value = nullptr;
  std::string_view value_type;

  /// Nothing for any other word.
  [[nodiscard]] const Party* find(std::string_view keyword) const;
};

struct Scope;

/// Throws Error for an instance that the topology lacks.
[[nodiscard]] Parties parties_of(const Scope& scope, const Topology& topology);

/// Where a keyword that Parties knows may be used, as a message for one that is used elsewhere.
[[nodiscard]] std::string misplaced(std::string_view keyword);

/// "a value depends on itself: a.x -> b.y -> a.x", wherever the cycle was entered.
[[nodiscard]] std::string describe_cycle(Strings names);

/// Evaluates calls, at either stage. Only what was written as a call is one: the value that it is
/// given, and the inputs and properties which that refers to. No result is searched for calls.
class Evaluator {
 public:
  /// For creating a deployment: a call that needs more than the plan stays a call.
  explicit Evaluator(const Plan& plan) : plan_{plan} {}
  /// For run time.
  Evaluator(const Topology& topology, Environment& environment)
      : plan_{topology.plan()}, topology_{&topology}, environment_{&environment} {}

  /// Throws Error.
  [[nodiscard]] Value evaluate(const Value& value, const Parties& parties);

  // The rest is for the functions' bodies.

  [[nodiscard]] bool at_run_time() const { return topology_ != nullptr; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Topology& topology() const { return *topology_; }
  [[nodiscard]] Environment& environment() const { return *environment_; }

  /// Whether an evaluated value is a call that was left for run time.
  [[nodiscard]] bool is_pending(const Value& value) const;

  /// Evaluates a part of the plan that a call refers to as `name`.
  [[nodiscard]] Value follow(const Value& referent, std::string name, const Parties& parties);

  /// Read once, so that all calls see the same state.
  [[nodiscard]] const Value& runtime_properties(const Instance& instance);

  /// Throws Error if `bytes` more would pass a limit. Call it before making something large.
  void require_room(std::size_t bytes) const;

 private:
  struct Reference {
    const Value* referent;
    const Instance* self;
    std::string name;
  };

  Value reduce(const Value& value, const Parties& parties);
  Value apply(const Call& call, const Value& type, const Parties& parties);
  std::optional<Value> invoke(const Call& call, const Value& arguments, const Value& type,
                              const Parties& parties);
  void charge(std::size_t bytes);

  const Plan& plan_;
  const Topology* topology_ = nullptr;
  Environment* environment_ = nullptr;
  std::vector<Reference> followed_;
  std::map<const Instance*, Value> runtime_properties_;
  std::size_t bytes_for_value_ = 0;
  std::size_t bytes_in_all_ = 0;
};

}  // namespace tutti
