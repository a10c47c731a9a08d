#include "core/value_path.hpp"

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

}  // namespace tutti
