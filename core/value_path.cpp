#include "core/value_path.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace tutti {

void change_at(Map& map, const Strings& path, std::optional<Value> value) {
  if (path.empty()) return;
  Map* parent = &map;
  for (const std::string& key : std::span{path}.first(path.size() - 1)) {
    Value* child = parent->find(key);
    if (child == nullptr || !child->is_map()) {
      if (!value) return;
      child = &parent->set(key, Map{});
    }
    parent = &child->as_map();
  }
  if (value) {
    parent->set(path.back(), std::move(*value));
  } else {
    parent->erase(path.back());
  }
}

int depth_of(const Value& value) {
  int deepest = 0;
  if (value.is_list()) {
    for (const Value& item : value.as_list()) deepest = std::max(deepest, depth_of(item));
  } else if (value.is_map()) {
    for (const auto& [key, item] : value.as_map()) deepest = std::max(deepest, depth_of(item));
  } else {
    return 0;
  }
  return deepest + 1;
}

}  // namespace tutti
