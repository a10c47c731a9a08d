#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti {

/// Map keys and list indexes that lead into a value. A negative index counts from the end.
using KeyPath = std::span<const Value>;

/// A key as a map holds it: 80 is "80".
[[nodiscard]] std::string key_text(const Value& key);

/// `start`, then the keys as in "config.ports[0]".
[[nodiscard]] std::string path_text(std::string_view start, KeyPath path);

/// How far a path led into a value.
struct Descent {
  const Value* reached;
  std::size_t steps;
};

/// Stops at a key that is missing and, if asked to, at a call.
[[nodiscard]] Descent descend(const Value& root, KeyPath path, bool stop_at_call);

/// Why `key` leads nowhere in `container`, to follow its name: "has no key 'prot'".
[[nodiscard]] std::string why_missing(const Value& container, const Value& key);

/// "did you mean 'port'?", or nothing.
[[nodiscard]] std::string suggest_key(const Value& container, const Value& key);

/// What is at `path` in data that is called `name`. Throws Error, which shows none of the data.
[[nodiscard]] const Value& value_at(const Value& root, KeyPath path, std::string_view name);

}  // namespace tutti
