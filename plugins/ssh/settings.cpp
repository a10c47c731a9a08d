#include "plugins/ssh/settings.hpp"

#include <charconv>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/python_text.hpp"
#include "plugins/script/placement.hpp"

namespace tutti::ssh {
namespace {

bool is_given(const Value& value) {
  return !value.is_null() && value != "";
}

Error wrong_kind(std::string_view name, std::string_view wanted, const Value& value) {
  return invalid(fmt::format("'{}' must be {}, not {}", name, wanted, describe(value.kind())));
}

}  // namespace

Map host_settings(InstanceContext& host) {
  const Map config = agent_config(host);
  Map settings = config.get("extra").is_map() ? config.at("extra").as_map() : Map{};
  for (const auto& [name, value] : config) settings.set(name, value);
  return settings;
}

std::string text_of(const Map& settings, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const Value& value = settings.get(name);
    if (value.is_list() || value.is_map()) throw wrong_kind(name, "text", value);
    if (is_given(value)) return python_str(value);
  }
  return {};
}

Map map_of(const Map& settings, std::string_view name) {
  const Value& value = settings.get(name);
  if (!value.truthy()) return {};
  if (!value.is_map()) throw wrong_kind(name, "a map", value);
  return value.as_map();
}

List list_of(const Map& settings, std::string_view name) {
  const Value& value = settings.get(name);
  if (value.is_map()) throw wrong_kind(name, "a list", value);
  if (value.is_list()) return value.as_list();
  return is_given(value) ? List{value} : List{};
}

std::optional<Duration> read_seconds(const Value& value, std::string_view name) {
  if (!is_given(value)) return std::nullopt;
  const std::string text = python_str(value);
  double seconds = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, seconds).ptr != end || !(seconds >= 0)) {
    throw invalid(fmt::format("'{}' must be a number of seconds, not {}", name, to_json(value)));
  }
  return from_seconds(seconds);
}

}  // namespace tutti::ssh
