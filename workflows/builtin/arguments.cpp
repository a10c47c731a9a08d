#include "workflows/builtin/arguments.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace tutti {
namespace {

Error wrong(std::string_view name, std::string_view expected, const Value& value) {
  return invalid(fmt::format("parameter '{}' must be {}, not {}", name, expected, to_json(value)));
}

}  // namespace

bool Arguments::flag(std::string_view name, bool otherwise) const {
  const Value& value = values_.get(name);
  if (value.is_null()) return otherwise;
  if (value.is_bool()) return value.as_bool();
  // Clients send `key=value` parameters as text, and most are declared without a type.
  const std::string word = value.is_string() ? ascii_lower(value.as_string()) : to_json(value);
  if (word == "true" || word == "1") return true;
  if (word == "false" || word == "0") return false;
  throw wrong(name, "true or false", value);
}

std::int64_t Arguments::integer(std::string_view name, std::int64_t otherwise) const {
  const Value& value = values_.get(name);
  if (value.is_null()) return otherwise;
  if (value.is_integer()) return value.as_integer();
  if (value.is_string()) {
    std::string_view digits = trim(value.as_string());
    if (digits.starts_with('+')) digits.remove_prefix(1);
    std::int64_t number = 0;
    const char* end = digits.data() + digits.size();
    const auto read = std::from_chars(digits.data(), end, number);
    if (read.ec == std::errc{} && read.ptr == end) return number;
  }
  throw wrong(name, "an integer", value);
}

std::string Arguments::text(std::string_view name) const {
  const Value& value = values_.get(name);
  if (value.is_null()) return {};
  if (!value.is_string()) throw wrong(name, "a string", value);
  return value.as_string();
}

Strings Arguments::names(std::string_view name) const {
  const Value& value = values_.get(name);
  if (value.is_null() || value == "") return {};
  if (value.is_string()) return {value.as_string()};
  if (!value.is_list() || !std::ranges::all_of(value.as_list(), &Value::is_string)) {
    throw wrong(name, "a name or a list of names", value);
  }
  return value.as_strings();
}

Map Arguments::map(std::string_view name) const {
  const Value& value = values_.get(name);
  if (value.is_null()) return {};
  // Not the value itself: an operation's inputs may hold a password.
  if (!value.is_map()) {
    throw invalid(
        fmt::format("parameter '{}' must be a map, not {}", name, describe(value.kind())));
  }
  return value.as_map();
}

std::string no_such(std::string_view parameter, std::string_view what, std::string_view name,
                    const Strings& candidates) {
  const std::string hint = did_you_mean(name, candidates);
  return fmt::format("parameter '{}': there is no {} '{}'{}{}", parameter, what, name,
                     hint.empty() ? "" : "; ", hint);
}

}  // namespace tutti
