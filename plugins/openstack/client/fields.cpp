#include "plugins/openstack/client/fields.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace tutti::openstack {
namespace {

void require_empty(const Value& value, std::string_view name, Value::Kind wanted) {
  if (!value.truthy()) return;
  throw invalid(
      fmt::format("{} must be {}, not {}", name, describe(wanted), describe(value.kind())));
}

}  // namespace

std::string text(const Value& value) {
  if (value.is_null()) return {};
  return value.is_string() ? value.as_string() : to_json(value);
}

bool flag(const Value& value) {
  return ascii_lower(text(value)) == "true";
}

const Map& map_of(const Value& value, std::string_view name) {
  static const Map none;
  if (value.is_map()) return value.as_map();
  require_empty(value, name, Value::Kind::map);
  return none;
}

const List& list_of(const Value& value, std::string_view name) {
  static const List none;
  if (value.is_list()) return value.as_list();
  require_empty(value, name, Value::Kind::list);
  return none;
}

bool is_one_of(const Value& value, std::string_view words) {
  return value.truthy() && contains(split(words, " "), text(value));
}

bool any_has(const Value& items, std::string_view key, std::string_view wanted) {
  return std::ranges::any_of(list_of(items),
                             [&](const Value& item) { return text(item[key]) == wanted; });
}

Map overlaid(Map base, const Map& top) {
  for (const auto& [key, value] : top) base.set(key, value);
  return base;
}

Value take(Map& map, std::string_view key) {
  Value value = map.get(key);
  map.erase(key);
  return value;
}

void rename(Map& map, std::initializer_list<std::pair<const char*, const char*>> names) {
  for (const auto& [from, to] : names) {
    if (map.contains(from)) map.set(to, take(map, from));
  }
}

Map without_nulls(Map map) {
  map.erase_if([](const Map::Entry& entry) { return entry.second.is_null(); });
  return map;
}

Map as_metadata(const Value& value, std::string_view name) {
  Map metadata = map_of(value, name);
  for (auto& entry : metadata) {
    if (!entry.second.is_null()) entry.second = text(entry.second);
  }
  return metadata;
}

}  // namespace tutti::openstack
