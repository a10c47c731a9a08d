#pragma once

#include <optional>
#include <vector>

#include "plugins/script/ctx/words.hpp"

namespace tutti::ctx {

/// A value to set, or without one to erase, at a path of keys.
struct Change {
  Strings path;
  std::optional<Value> value;
};

/// Uses the remaining words on a map: none for all of it, a path such as `a.b[1]` to read, a path
/// and a value to write, or a method of Python's dict such as `get` or `pop`. The map is left as it
/// is, and what is to change is added to `changes`.
[[nodiscard]] Value use_map(const Map& map, Words& words, std::vector<Change>& changes);

/// The same for any value, refusing a change.
[[nodiscard]] Value read_value(const Value& value, Words& words);
[[nodiscard]] Value read_map(const Map& map, Words& words);

[[nodiscard]] Error read_only(const Words& words);

}  // namespace tutti::ctx
