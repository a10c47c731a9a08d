#include "engine/functions/key_path.hpp"

#include <cstdint>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "engine/functions/call.hpp"

namespace tutti {
namespace {

const Value* child_of(const Value& container, const Value& key) {
  if (container.is_map()) return container.find(key_text(key));
  if (!container.is_list() || !key.is_integer()) return nullptr;
  const List& items = container.as_list();
  const auto size = static_cast<std::int64_t>(items.size());
  const std::int64_t index = key.as_integer();
  if (index < -size || index >= size) return nullptr;
  return &items[static_cast<std::size_t>(index < 0 ? index + size : index)];
}

}  // namespace

std::string key_text(const Value& key) {
  return key.is_string() ? key.as_string() : to_json(key);
}

std::string path_text(std::string_view start, KeyPath path) {
  std::string text{start};
  for (const Value& key : path) {
    text += key.is_integer() ? fmt::format("[{}]", key.as_integer()) : "." + key_text(key);
  }
  return text;
}

Descent descend(const Value& root, KeyPath path, bool stop_at_call) {
  Descent descent{&root, 0};
  while (descent.steps < path.size() && !(stop_at_call && is_call(*descent.reached))) {
    const Value* child = child_of(*descent.reached, path[descent.steps]);
    if (child == nullptr) break;
    descent = {child, descent.steps + 1};
  }
  return descent;
}

std::string why_missing(const Value& container, const Value& key) {
  if (container.is_map()) return fmt::format("has no key '{}'", key_text(key));
  if (container.is_list() && key.is_integer()) {
    return fmt::format("has {}, so there is no index {}",
                       count_of(container.as_list().size(), "item"), key.as_integer());
  }
  return fmt::format("is {}, so it has no key '{}'", describe(container.kind()), key_text(key));
}

std::string suggest_key(const Value& container, const Value& key) {
  return container.is_map() ? did_you_mean(key_text(key), container.as_map().keys()) : "";
}

const Value& value_at(const Value& root, KeyPath path, std::string_view name) {
  const auto [reached, steps] = descend(root, path, false);
  if (steps == path.size()) return *reached;
  throw invalid(path_text(name, path.first(steps)) + " " + why_missing(*reached, path[steps]));
}

}  // namespace tutti
