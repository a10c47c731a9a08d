#include "engine/functions/evaluator.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/functions/function.hpp"

namespace tutti {
namespace {

/// One level of recursion. The count is the thread's, because another deployment's capability is
/// evaluated on the same stack, by another Evaluator.
class Level {
 public:
  Level() {
    if (depth == max_evaluation_depth) {
      throw LimitPassed{fmt::format("function calls and their values nest more than {} levels deep",
                                    max_evaluation_depth)};
    }
    ++depth;
  }
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() { --depth; }

 private:
  static inline thread_local int depth = 0;
};

std::size_t bytes_in(const Value& value) {
  std::size_t bytes = sizeof(Value);
  if (value.is_string()) {
    bytes += value.as_string().size();
  } else if (value.is_list()) {
    for (const Value& item : value.as_list()) bytes += bytes_in(item);
  } else if (value.is_map()) {
    for (const auto& [key, item] : value.as_map()) bytes += key.size() + bytes_in(item);
  }
  return bytes;
}

}  // namespace

const Party* Parties::find(std::string_view keyword) const {
  if (keyword == "SELF") return &self;
  if (keyword == "SOURCE") return &source;
  return keyword == "TARGET" ? &target : nullptr;
}

std::string misplaced(std::string_view keyword) {
  return fmt::format(
      "{} can be used only in {}", keyword,
      keyword == "SELF" ? "a node's own properties and operations" : "a relationship's operations");
}

std::string describe_cycle(Strings names) {
  std::rotate(names.begin(), std::min_element(names.begin(), names.end()), names.end());
  return fmt::format("a value depends on itself: {} -> {}", join(names, " -> "), names.front());
}

Value Evaluator::evaluate(const Value& value, const Parties& parties) {
  followed_.clear();
  bytes_for_value_ = 0;
  return reduce(value, parties);
}

bool Evaluator::is_pending(const Value& value) const {
  return !at_run_time() && is_call(value);
}

Value Evaluator::follow(const Value& referent, std::string name, const Parties& parties) {
  Strings cycle;
  for (const Reference& earlier : followed_) {
    const bool same = earlier.referent == &referent && earlier.self == parties.self.instance;
    if (same || !cycle.empty()) cycle.push_back(earlier.name);
  }
  if (!cycle.empty()) throw CallFailed{describe_cycle(std::move(cycle))};
  followed_.push_back({&referent, parties.self.instance, std::move(name)});
  Value value = reduce(referent, parties);
  followed_.pop_back();
  return value;
}

const Value& Evaluator::runtime_properties(const Instance& instance) {
  Value& properties = runtime_properties_[&instance];
  if (properties.is_null()) properties = environment_->runtime_properties(instance.id);
  return properties;
}

void Evaluator::require_room(std::size_t bytes) const {
  if (bytes_in_all_ + bytes > max_bytes_per_evaluator && bytes <= max_bytes_per_value) {
    throw LimitPassed{fmt::format("function calls produce more than the limit of {} MiB in all",
                                  max_bytes_per_evaluator >> 20)};
  }
  if (bytes_for_value_ + bytes > max_bytes_per_value) {
    throw LimitPassed{
        fmt::format("function calls produce more than the limit of {} MiB for one value",
                    max_bytes_per_value >> 20)};
  }
}

void Evaluator::charge(std::size_t bytes) {
  require_room(bytes);
  bytes_for_value_ += bytes;
  bytes_in_all_ += bytes;
}

// Everything that is copied or made is charged, so the limits bound time as well as memory.
Value Evaluator::reduce(const Value& value, const Parties& parties) {
  if (!value.is_list() && !value.is_map()) {
    charge(bytes_in(value));
    return value;
  }
  const Level level;
  charge(sizeof(Value));
  if (const auto call = as_call(value)) return apply(*call, value["type"], parties);
  if (value.is_list()) {
    List items;
    items.reserve(value.as_list().size());
    for (const Value& item : value.as_list()) items.push_back(reduce(item, parties));
    return items;
  }
  Map entries;
  entries.reserve(value.as_map().size());
  for (const auto& [key, item] : value.as_map()) {
    charge(key.size());
    entries.set(key, reduce(item, parties));
  }
  return entries;
}

Value Evaluator::apply(const Call& call, const Value& type, const Parties& parties) {
  Value arguments = reduce(call.arguments, parties);
  try {
    if (Evaluated result = invoke(call, arguments, type, parties)) {
      charge(bytes_in(*result));
      return std::move(*result);
    }
  } catch (const CallFailed&) {
    throw;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::unavailable) throw;
    throw CallFailed{fmt::format("{}: {}", call.function.shown_name(), error.what())};
  }
  Map postponed;
  postponed[call.name] = std::move(arguments);
  if (!type.is_null()) postponed.set("type", type);
  return postponed;
}

Evaluated Evaluator::invoke(const Call& call, const Value& arguments, const Value& type,
                            const Parties& parties) {
  if (const auto problem = check_arguments(call.function, arguments, !at_run_time())) {
    throw invalid(problem->message);
  }
  const List alone = arguments.is_list() ? List{} : List{arguments};
  const List& listed = arguments.is_list() ? arguments.as_list() : alone;
  if (!at_run_time()) {
    if (call.function.timing == Timing::run) return std::nullopt;
    if (call.function.timing != Timing::piecemeal && std::ranges::any_of(listed, is_call)) {
      if (call.function.timing == Timing::earliest) return std::nullopt;
      throw invalid(
          "an argument is not known until run time; create the deployment with "
          "runtime_only_evaluation to allow that");
    }
  }
  return call.function.body({*this, parties, listed, type});
}

}  // namespace tutti
