#include "engine/functions/call.hpp"

#include <algorithm>

#include "engine/functions/function.hpp"

namespace tutti {

const Value& Call::subject() const {
  const bool listed = arguments.is_list() && !arguments.as_list().empty();
  return listed ? arguments.as_list().front() : arguments;
}

bool is_function_name(std::string_view name) {
  return find_function(name) != nullptr;
}

std::optional<Call> as_call(const Value& value) {
  if (!value.is_map()) return std::nullopt;
  const Map& map = value.as_map();
  if (map.size() > 2 || map.size() != (map.contains("type") ? 2U : 1U)) return std::nullopt;
  const auto& [name, arguments] = map.entry(map.entry(0).first == "type" ? 1 : 0);
  const Function* function = find_function(name);
  if (function == nullptr) return std::nullopt;
  return Call{*function, function->name, arguments};
}

bool is_call(const Value& value) {
  return as_call(value).has_value();
}

bool contains_call(const Value& value) {
  if (value.is_list()) return std::ranges::any_of(value.as_list(), contains_call);
  if (!value.is_map()) return false;
  return is_call(value) || std::ranges::any_of(value.as_map(), contains_call, &Map::Entry::second);
}

void for_each_call(const Value& value, const std::function<void(const Call&)>& visit) {
  if (const auto call = as_call(value)) {
    visit(*call);
    for_each_call(call->arguments, visit);
  } else if (value.is_list()) {
    for (const Value& item : value.as_list()) for_each_call(item, visit);
  } else if (value.is_map()) {
    for (const auto& entry : value.as_map()) for_each_call(entry.second, visit);
  }
}

}  // namespace tutti
