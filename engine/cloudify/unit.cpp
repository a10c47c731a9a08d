#include "engine/cloudify/unit.hpp"

#include <fmt/format.h>

#include "engine/functions/check.hpp"

namespace tutti::cloudify {
namespace {

/// The argument that names an input or a node, if the function has one.
Value* name_argument(std::string_view function, Value& arguments) {
  const bool names_node = function == "get_property" || function.starts_with("get_attribute");
  if (!names_node && function != "get_input") return nullptr;
  const bool listed = arguments.is_list() && !arguments.as_list().empty();
  Value& name = listed ? arguments.as_list().front() : arguments;
  if (names_node && (name == "SELF" || name == "SOURCE" || name == "TARGET")) return nullptr;
  return name.is_string() ? &name : nullptr;
}

}  // namespace

bool is_cloudify_name(std::string_view name) {
  return name.starts_with("cloudify.");
}

std::string Unit::qualify(std::string_view name) const {
  if (name_space.empty() || is_cloudify_name(name)) return std::string{name};
  return fmt::format("{}{}{}", name_space, namespace_separator, name);
}

void Unit::qualify_calls(Value& value) const {
  if (name_space.empty()) return;
  if (value.is_list()) {
    for (Value& item : value.as_list()) qualify_calls(item);
  } else if (value.is_map()) {
    const bool call = is_call(value);
    for (auto& [key, item] : value.as_map()) {
      if (Value* name = call ? name_argument(key, item) : nullptr)
        *name = qualify(name->as_string());
      qualify_calls(item);
    }
  }
}

}  // namespace tutti::cloudify
