#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_set>

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "core/utf8.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/functions/tosca/bodies.hpp"
#include "engine/functions/tosca/scalars.hpp"

namespace tutti::tosca_intrinsic {
namespace {

/// What has no value adds nothing to a string.
std::string text_of(const Value& value) {
  return value.is_null() ? "" : key_text(value);
}

/// The same for two values that are equal, whatever the order of their maps' keys.
std::string identity_of(const Value& value) {
  Strings parts;
  if (value.is_list()) {
    for (const Value& item : value.as_list()) parts.push_back(identity_of(item));
    return fmt::format("[{}]", tutti::join(parts, ","));
  }
  if (!value.is_map()) return to_json(value);
  for (const auto& [key, item] : value.as_map()) parts.push_back(to_json(key) + identity_of(item));
  std::sort(parts.begin(), parts.end());
  return fmt::format("{{{}}}", tutti::join(parts, ","));
}

const Value& number_at(const Invocation& call, std::size_t position) {
  const Value& number = call.arguments[position];
  if (number.is_number()) return number;
  throw invalid(
      fmt::format("argument {} must be a number, not {}", position + 1, describe(number.kind())));
}

Value whole(double number) {
  constexpr double limit = 9.2e18;
  if (!(std::abs(number) < limit)) throw invalid("the result is too large for an integer");
  return static_cast<std::int64_t>(number);
}

/// `operation` is one of + - * / %.
Value calculate(const Value& left, char operation, const Value& right) {
  if ((operation == '/' || operation == '%') && right.as_number() == 0) {
    throw invalid("division by zero");
  }
  if (left.is_integer() && right.is_integer() && operation != '/') {
    const std::int64_t one = left.as_integer();
    const std::int64_t other = right.as_integer();
    if (operation == '%') return other == -1 ? 0 : one % other;
    std::int64_t result = 0;
    const bool overflows = operation == '+'   ? __builtin_add_overflow(one, other, &result)
                           : operation == '-' ? __builtin_sub_overflow(one, other, &result)
                                              : __builtin_mul_overflow(one, other, &result);
    if (overflows) throw invalid("the result is too large for an integer");
    return result;
  }
  const double one = left.as_number();
  const double other = right.as_number();
  if (operation == '+' || operation == '-') return operation == '+' ? one + other : one - other;
  if (operation == '%') return std::fmod(one, other);
  return operation == '*' ? one * other : one / other;
}

/// In the smallest unit among the arguments, so that integers stay whole where they can.
Value calculate_scalars(const Invocation& call, char operation) {
  const Plan& plan = call.evaluator.plan();
  const bool all_scalars = operation == '+' || operation == '-';
  const auto first =
      read_any_scalar(call.arguments[0], plan, all_scalars ? &call.arguments.back() : nullptr);
  if (!first) throw invalid("the arguments are neither numbers nor scalars of one type");
  Scalar result = *first;
  for (std::size_t position = 1; position < call.arguments.size(); ++position) {
    if (!all_scalars) {
      result.number = calculate(result.number, operation, number_at(call, position));
      continue;
    }
    const auto next = read_scalar(call.arguments[position], *first->type, plan);
    if (!next) throw invalid(fmt::format("argument {} is not a scalar of that type", position + 1));
    const double amount = calculate(result.amount(), operation, next->amount()).as_number();
    if (next->multiplier < result.multiplier) result = *next;
    result.number = amount / result.multiplier;
  }
  return fmt::format("{:.15g} {}", result.number.as_number(), result.unit);
}

Value fold(const Invocation& call, char operation) {
  if (call.arguments[0].is_string()) return calculate_scalars(call, operation);
  Value result = number_at(call, 0);
  for (std::size_t position = 1; position < call.arguments.size(); ++position) {
    result = calculate(result, operation, number_at(call, position));
  }
  return result;
}

Value rounded(const Invocation& call, double (*to_whole)(double)) {
  const Value& number = number_at(call, 0);
  return number.is_integer() ? number : whole(to_whole(number.as_number()));
}

}  // namespace

Evaluated length(const Invocation& call) {
  const Value& subject = call.arguments[0];
  if (subject.is_list()) return subject.as_list().size();
  if (subject.is_map()) return subject.as_map().size();
  if (subject.is_null()) return 0;
  if (!subject.is_string()) throw invalid(fmt::format("{} has none", describe(subject.kind())));
  const std::string& text = subject.as_string();
  const ValueType* type = find_value_type(call.parties.value_type, call.evaluator.plan());
  if ((type != nullptr ? type->base.type : call.parties.value_type) != "bytes") {
    return count_code_points(text);
  }
  return std::ranges::count_if(text, [](char digit) { return digit > ' ' && digit != '='; }) * 3 /
         4;
}

Evaluated concat(const Invocation& call) {
  if (std::ranges::all_of(call.arguments, &Value::is_list)) {
    List items;
    for (const Value& list : call.arguments) {
      items.insert(items.end(), list.as_list().begin(), list.as_list().end());
    }
    return items;
  }
  std::string text;
  for (const Value& part : call.arguments) text += text_of(part);
  return text;
}

Evaluated join(const Invocation& call) {
  const std::string delimiter = call.arguments.size() > 1 ? call.arguments[1].as_string() : "";
  Strings parts;
  for (const Value& part : call.arguments[0].as_list()) parts.push_back(text_of(part));
  call.evaluator.require_room(parts.size() * delimiter.size());
  return tutti::join(parts, delimiter);
}

Evaluated token(const Invocation& call) {
  if (call.arguments[0].is_null()) return Value{};
  const std::string text = text_of(call.arguments[0]);
  const std::string& separators = call.arguments[1].as_string();
  if (separators.empty()) throw invalid("no separator is given");
  Strings tokens{""};
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view from = rest;
    take_code_point(rest);
    const std::string_view character = from.substr(0, from.size() - rest.size());
    if (!contains(separators, character)) {
      tokens.back() += character;
    } else if (!tokens.back().empty()) {
      tokens.emplace_back();
      call.evaluator.require_room(tokens.size() * sizeof(Value));
    }
  }
  if (tokens.back().empty()) tokens.pop_back();
  const Value& given = call.arguments[2];
  const Value index =
      given.is_string() ? whole(std::strtod(given.as_string().c_str(), nullptr)) : given;
  return value_at(tokens, {&index, 1}, "the list of tokens");
}

Evaluated set_union(const Invocation& call) {
  std::unordered_set<std::string> seen;
  List items;
  for (const Value& list : call.arguments) {
    for (const Value& item : list.as_list()) {
      if (seen.insert(identity_of(item)).second) items.push_back(item);
    }
  }
  return items;
}

Evaluated set_intersection(const Invocation& call) {
  List items = call.arguments[0].as_list();
  for (const Value& list : call.arguments) {
    std::unordered_set<std::string> present;
    for (const Value& item : list.as_list()) present.insert(identity_of(item));
    std::erase_if(items, [&](const Value& item) { return present.erase(identity_of(item)) == 0; });
  }
  return items;
}

Evaluated sum(const Invocation& call) {
  return fold(call, '+');
}

Evaluated difference(const Invocation& call) {
  return fold(call, '-');
}

Evaluated product(const Invocation& call) {
  return fold(call, '*');
}

Evaluated quotient(const Invocation& call) {
  return fold(call, '/');
}

Evaluated remainder(const Invocation& call) {
  return fold(call, '%');
}

Evaluated round(const Invocation& call) {
  return rounded(call, [](double number) { return std::ceil(number - 0.5); });  // A half goes down.
}

Evaluated floor(const Invocation& call) {
  return rounded(call, [](double number) { return std::floor(number); });
}

Evaluated ceil(const Invocation& call) {
  return rounded(call, [](double number) { return std::ceil(number); });
}

}  // namespace tutti::tosca_intrinsic
