#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "core/value.hpp"

// Reading and reshaping the loosely typed maps of blueprints, requests and replies.

namespace tutti::openstack {

/// Empty for null; a number or a boolean as JSON writes it.
[[nodiscard]] std::string text(const Value& value);

/// True, or the word "true" in any case.
[[nodiscard]] bool flag(const Value& value);

// What is null or empty has no entries. Anything else of the wrong kind is an Error about `name`.
[[nodiscard]] const Map& map_of(const Value& value, std::string_view name = "OpenStack's reply");
[[nodiscard]] const List& list_of(const Value& value, std::string_view name = "OpenStack's reply");

/// Whether `value` is one of `words`, which spaces separate.
[[nodiscard]] bool is_one_of(const Value& value, std::string_view words);

/// Whether any map in the list `items` has this text under `key`.
[[nodiscard]] bool any_has(const Value& items, std::string_view key, std::string_view wanted);

/// `base` with the entries of `top` in place of its own.
[[nodiscard]] Map overlaid(Map base, const Map& top);

/// Removes an entry, and gives it or null.
Value take(Map& map, std::string_view key);

/// Moves each entry that is present from the first name to the second.
void rename(Map& map, std::initializer_list<std::pair<const char*, const char*>> names);

[[nodiscard]] Map without_nulls(Map map);

/// With every value but null as text, which is all that metadata may hold.
[[nodiscard]] Map as_metadata(const Value& value, std::string_view name);

}  // namespace tutti::openstack
