#include "engine/yaml/node.hpp"

#include <string>

namespace tutti::yaml {
namespace {

std::size_t weight_of_text(std::string_view text) {
  return 1 + text.size() / 64;
}

}  // namespace

const Node::Entry* Node::find(std::string_view name) const {
  for (const Entry& entry : entries) {
    if (entry.name == name) return &entry;
  }
  return nullptr;
}

Value Node::to_value() const {
  if (kind == Value::Kind::list) {
    List list;
    list.reserve(items.size());
    for (const Node* item : items) list.push_back(item->to_value());
    return list;
  }
  if (kind == Value::Kind::map) {
    Map map;
    for (const Entry& entry : entries) map.set(std::string{entry.name}, entry.value->to_value());
    return map;
  }
  return scalar;
}

std::size_t weight_of(const Value& value) {
  if (value.is_string()) return weight_of_text(value.as_string());
  std::size_t weight = 1;
  if (value.is_list()) {
    for (const Value& item : value.as_list()) weight += weight_of(item);
  } else if (value.is_map()) {
    for (const auto& [key, item] : value.as_map()) weight += weight_of_text(key) + weight_of(item);
  }
  return weight;
}

}  // namespace tutti::yaml
