#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/unicode.hpp"
#include "core/utf8.hpp"
#include "engine/functions/bodies.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/key_path.hpp"

// These behave as the methods of Python's str do: positions count characters, not bytes.

namespace tutti::intrinsic {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Unlike string_view::find, this takes linear time whatever the text.
std::size_t search(std::string_view text, std::string_view part) {
  const void* found = ::memmem(text.data(), text.size(), part.data(), part.size());
  if (found == nullptr) return nowhere;
  return static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

const Value& optional_argument(const Invocation& call, std::size_t position) {
  static const Value absent;
  return position < call.arguments.size() ? call.arguments[position] : absent;
}

}  // namespace

Evaluated concat(const Invocation& call) {
  std::string text;
  for (const Value& part : call.arguments) {
    if (!call.evaluator.at_run_time() && contains_call(part)) return std::nullopt;
    text += python_str(part);
  }
  return text;
}

Evaluated merge(const Invocation& call) {
  Map merged;
  for (const Value& map : call.arguments) {
    for (const auto& [key, value] : map.as_map()) merged.set(key, value);
  }
  return merged;
}

Evaluated string_find(const Invocation& call) {
  const std::string_view text = call.arguments[0].as_string();
  const std::size_t offset = search(text, call.arguments[1].as_string());
  return offset == nowhere ? Value{-1} : Value{count_code_points(text.substr(0, offset))};
}

Evaluated string_replace(const Invocation& call) {
  std::string_view rest = call.arguments[0].as_string();
  const std::string& old_part = call.arguments[1].as_string();
  const Value& count = optional_argument(call, 3);
  const std::int64_t limit = count.is_null() ? -1 : count.as_integer();
  std::string text;
  for (std::int64_t done = 0; done != limit; ++done) {
    std::size_t offset = search(rest, old_part);
    if (old_part.empty() && done > 0) {  // It is found around each character.
      if (rest.empty()) break;
      std::string_view after = rest;
      take_code_point(after);
      offset = rest.size() - after.size();
    }
    if (offset == nowhere) break;
    text.append(rest.substr(0, offset)).append(call.arguments[2].as_string());
    rest.remove_prefix(offset + old_part.size());
    call.evaluator.require_room(text.size());
  }
  return text.append(rest);
}

Evaluated string_split(const Invocation& call) {
  std::string_view rest = call.arguments[0].as_string();
  const std::string& separator = call.arguments[1].as_string();
  if (separator.empty()) throw invalid("the separator is empty");
  List pieces;
  for (auto end = search(rest, separator); end != nowhere; end = search(rest, separator)) {
    pieces.emplace_back(rest.substr(0, end));
    rest.remove_prefix(end + separator.size());
    call.evaluator.require_room(pieces.size() * sizeof(Value));
  }
  pieces.emplace_back(rest);
  const Value& index = optional_argument(call, 2);
  if (index.is_null()) return pieces;
  return value_at(std::move(pieces), {&index, 1}, "the result");
}

Evaluated string_lower(const Invocation& call) {
  return to_lower(call.arguments.front().as_string());
}

Evaluated string_upper(const Invocation& call) {
  return to_upper(call.arguments.front().as_string());
}

}  // namespace tutti::intrinsic
