#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/pattern.hpp"
#include "engine/functions/choices.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/functions/tosca/bodies.hpp"
#include "engine/functions/tosca/comparison.hpp"
#include "engine/functions/tosca/scalars.hpp"

// Null, which is what has no value, is in no order and holds nothing: such a test is false.

namespace tutti::tosca_intrinsic {
namespace {

Comparison comparison_for(const Invocation& call) {
  return {call.evaluator.plan(), call.parties.value_type};
}

std::partial_ordering order_of(const Invocation& call) {
  return comparison_for(call).order(call.arguments[0], call.arguments[1]);
}

/// One argument that is `decisive` settles it, even while others are unknown.
Evaluated settled_by(const Invocation& call, bool decisive) {
  const List& conditions = call.arguments;
  if (std::ranges::find(conditions, Value{decisive}) != conditions.end()) return decisive;
  return std::ranges::all_of(conditions, &Value::is_bool) ? Evaluated{!decisive} : std::nullopt;
}

/// Tells whether a value equals one of `items`, which must outlive it.
auto membership_in(const List& items, const Invocation& call) {
  return [&items, index = Choices{items}, comparison = comparison_for(call)](const Value& wanted) {
    return index.contains(wanted) || std::ranges::any_of(items, [&](const Value& item) {
             return comparison.equal(wanted, item);
           });
  };
}

/// `pattern` between `before` and `after`, but behind its flags, which must come first.
bool text_matches(const Invocation& call, std::string_view before, std::string_view after) {
  std::string_view pattern = call.arguments[1].as_string();
  std::size_t flags = pattern.starts_with("(?") ? pattern.find_first_not_of("aimsu", 2) : 0;
  flags = flags > 2 && flags < pattern.size() && pattern[flags] == ')' ? flags + 1 : 0;
  const Pattern as_written{pattern};
  const Value& text = call.arguments[0];
  if (!text.is_string()) return false;
  // A look-ahead works only at the very start, so such a pattern is anchored there already.
  if (contains(pattern, "(?=") || contains(pattern, "(?!")) {
    return Pattern{fmt::format("{}{}", pattern, after)}.matches(text.as_string());
  }
  return Pattern{
      fmt::format("{}{}(?:{}){}", pattern.substr(0, flags), before, pattern.substr(flags), after)}
      .matches(text.as_string());
}

enum class Where { start, end, anywhere };

template <typename Items>
bool lies_in(const Items& whole, const Items& part, Where where) {
  if (part.size() > whole.size()) return false;
  if (where == Where::start) return std::equal(part.begin(), part.end(), whole.begin());
  if (where == Where::end) return std::equal(part.rbegin(), part.rend(), whole.rbegin());
  return part.empty() ||
         std::search(whole.begin(), whole.end(), part.begin(), part.end()) != whole.end();
}

bool has_at(const Invocation& call, Where where) {
  const Value& whole = call.arguments[0];
  const Value& part = call.arguments[1];
  if (whole.is_null()) return false;
  if (whole.is_list() && part.is_list()) return lies_in(whole.as_list(), part.as_list(), where);
  if (whole.is_string() && part.is_string()) {
    return lies_in(whole.as_string(), part.as_string(), where);
  }
  throw invalid(fmt::format("expected two strings or two lists, not {} and {}",
                            describe(whole.kind()), describe(part.kind())));
}

std::size_t count_entries(const Invocation& call, const List& wanted) {
  const Value& collection = call.arguments[0];
  List entries;
  if (collection.is_map()) {
    for (const auto& entry : collection.as_map()) entries.push_back(entry.second);
  } else if (!collection.is_null()) {
    entries = collection.as_list();
  }
  return static_cast<std::size_t>(std::ranges::count_if(wanted, membership_in(entries, call)));
}

std::size_t count_keys(const Invocation& call, const List& wanted) {
  if (call.arguments[0].is_null()) return 0;
  const Map& map = call.arguments[0].as_map();
  return static_cast<std::size_t>(
      std::ranges::count_if(wanted, [&](const Value& key) { return map.contains(key_text(key)); }));
}

}  // namespace

Evaluated value(const Invocation& call) {
  if (call.parties.value == nullptr) throw invalid("it can be used only in a validation clause");
  const auto [reached, steps] = descend(*call.parties.value, call.arguments, false);
  return steps == call.arguments.size() ? *reached : Value{};
}

Evaluated all_hold(const Invocation& call) {
  return settled_by(call, false);
}

Evaluated any_holds(const Invocation& call) {
  return settled_by(call, true);
}

Evaluated negate(const Invocation& call) {
  return !call.arguments[0].as_bool();
}

Evaluated differ(const Invocation& call) {
  return call.arguments[0] != call.arguments[1];
}

Evaluated equal(const Invocation& call) {
  return comparison_for(call).equal(call.arguments[0], call.arguments[1]);
}

Evaluated greater_than(const Invocation& call) {
  return std::is_gt(order_of(call));
}

Evaluated greater_or_equal(const Invocation& call) {
  return std::is_gteq(order_of(call));
}

Evaluated less_than(const Invocation& call) {
  return std::is_lt(order_of(call));
}

Evaluated less_or_equal(const Invocation& call) {
  return std::is_lteq(order_of(call));
}

Evaluated in_range(const Invocation& call) {
  const List& bounds = call.arguments[1].as_list();
  if (bounds.size() != 2) throw invalid("a range is a list of two bounds");
  const Comparison comparison = comparison_for(call);
  const Value unbounded = "UNBOUNDED";
  const auto is_inside = [&](const Value& number) {
    if (number == unbounded) return bounds[1] == unbounded;
    return std::is_gteq(comparison.order(number, bounds[0])) &&
           (bounds[1] == unbounded || std::is_lteq(comparison.order(number, bounds[1])));
  };
  const Value& subject = call.arguments[0];  // It may be a range itself.
  return subject.is_list() ? std::ranges::all_of(subject.as_list(), is_inside) : is_inside(subject);
}

Evaluated valid_values(const Invocation& call) {
  const Value& subject = call.arguments[0];
  const auto is_valid = membership_in(call.arguments[1].as_list(), call);
  // Templates of 1.x put the choices for a list's entries on the list itself.
  const bool by_entry = subject.is_list() && !has_strict_values(call.evaluator.plan());
  return is_valid(subject) || (by_entry && std::ranges::all_of(subject.as_list(), is_valid));
}

Evaluated matches(const Invocation& call) {
  return text_matches(call, "[\\s\\S]*?", "");
}

Evaluated matches_whole(const Invocation& call) {
  return text_matches(call, "", "\\Z");
}

Evaluated has_prefix(const Invocation& call) {
  return has_at(call, Where::start);
}

Evaluated has_suffix(const Invocation& call) {
  return has_at(call, Where::end);
}

Evaluated has_part(const Invocation& call) {
  return has_at(call, Where::anywhere);
}

Evaluated has_entry(const Invocation& call) {
  return count_entries(call, List{call.arguments[1]}) > 0;
}

Evaluated has_key(const Invocation& call) {
  return count_keys(call, List{call.arguments[1]}) > 0;
}

Evaluated has_all_entries(const Invocation& call) {
  const List& wanted = call.arguments[1].as_list();
  return count_entries(call, wanted) == wanted.size();
}

Evaluated has_all_keys(const Invocation& call) {
  const List& wanted = call.arguments[1].as_list();
  return count_keys(call, wanted) == wanted.size();
}

Evaluated has_any_entry(const Invocation& call) {
  return count_entries(call, call.arguments[1].as_list()) > 0;
}

Evaluated has_any_key(const Invocation& call) {
  return count_keys(call, call.arguments[1].as_list()) > 0;
}

}  // namespace tutti::tosca_intrinsic
