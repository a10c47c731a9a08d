#include "api/http/fields.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/number.hpp"
#include "core/text.hpp"

namespace tutti::http {
namespace {

/// Well under max_json_depth: what is sent ends up inside plans and stored records.
constexpr int max_request_depth = 100;

template <typename Number>
std::optional<Number> number_in(const Value& value) {
  return parse_number<Number>(value.is_string() ? value.as_string() : to_json(value));
}

}  // namespace

Fields Fields::from_json(std::string_view text, std::string_view what) {
  Value document;
  try {
    document = parse_json(text, max_request_depth);
  } catch (const Error& error) {
    throw invalid(fmt::format("cannot read {}: {}", what, error.what()));
  }
  if (!document.is_map()) {
    throw invalid(fmt::format("{} must be a JSON object, not {}", what, describe(document.kind())));
  }
  return Fields{std::move(document.as_map())};
}

void Fields::refuse(std::string_view name, std::string_view expected) const {
  constexpr std::size_t quotable = 60;
  const Value& value = (*this)[name];
  std::string given = to_json(value);
  if (given.size() > quotable) given = describe(value.kind());
  throw invalid(fmt::format("'{}' must be {}, not {}", name, expected, given));
}

std::optional<std::string> Fields::text(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  const Value& value = (*this)[name];
  if (!value.is_string()) refuse(name, "a string");
  if (value.as_string().find('\0') != std::string::npos) refuse(name, "free of NUL characters");
  return value.as_string();
}

std::string Fields::required_text(std::string_view name) const {
  std::string value = text(name).value_or("");
  if (value.empty()) throw invalid(fmt::format("'{}' is required", name));
  return value;
}

std::optional<bool> Fields::boolean(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  const Value& value = (*this)[name];
  if (value.is_bool()) return value.as_bool();
  const std::string word = value.is_string() ? ascii_lower(value.as_string()) : "";
  if (word != "true" && word != "false") refuse(name, "true or false");
  return word == "true";
}

std::optional<std::int64_t> Fields::integer(std::string_view name, std::int64_t least,
                                            std::int64_t most) const {
  if (!has(name)) return std::nullopt;
  const auto number = number_in<std::int64_t>((*this)[name]);
  if (!number || *number < least || *number > most) {
    refuse(name, fmt::format("a whole number from {} to {}", least, most));
  }
  return number;
}

std::optional<Duration> Fields::seconds(std::string_view name) const {
  if (!has(name)) return std::nullopt;
  const auto number = number_in<double>((*this)[name]);
  if (!number || !std::isfinite(*number) || *number < 0) refuse(name, "zero or more seconds");
  return from_seconds(*number);
}

std::optional<Time> Fields::time(std::string_view name) const {
  const auto written = text(name);
  if (!written) return std::nullopt;
  const auto time = parse_time(*written);
  if (!time) refuse(name, "a UTC time such as 2030-01-31T12:00:00Z");
  return time;
}

Map Fields::map(std::string_view name) const {
  if (!has(name)) return {};
  if (!(*this)[name].is_map()) refuse(name, "an object");
  return (*this)[name].as_map();
}

List Fields::list(std::string_view name) const {
  if (!has(name)) return {};
  if (!(*this)[name].is_list()) refuse(name, "a list");
  return (*this)[name].as_list();
}

Strings Fields::strings(std::string_view name) const {
  const List items = list(name);
  if (!std::all_of(items.begin(), items.end(), std::mem_fn(&Value::is_string))) {
    refuse(name, "a list of strings");
  }
  return Value{items}.as_strings();
}

}  // namespace tutti::http
