#include "engine/cloudify/dsl.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/cloudify/library/later_types.hpp"
#include "engine/cloudify/location.hpp"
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

/// The import that defines types with the prefix of `name`, if none in `known` has it.
std::string missing_import(std::string_view name, const Strings& known) {
  const Strings parts = split(name, ".");
  if (parts.size() < 3 || parts[0] != "cloudify") return {};
  const std::string prefix = fmt::format("cloudify.{}.", parts[1]);
  if (std::any_of(known.begin(), known.end(),
                  [&](const std::string& type) { return type.starts_with(prefix); }))
    return {};
  if (contains(Strings{"openstack", "gcp", "vcloud", "occi"}, parts[1]))
    return fmt::format("plugin:cloudify-{}-plugin", parts[1]);
  return std::string{contains(Strings{"nodes", "relationships"}, parts[1]) ? base_types_import
                                                                           : ""};
}

}  // namespace

bool is_cloudify_name(std::string_view name) {
  return name.starts_with("cloudify.");
}

std::string Dsl::qualify(const Unit& unit, std::string_view name) const {
  if (unit.name_space.empty() || is_cloudify_name(name)) return std::string{name};
  return fmt::format("{}{}{}", unit.name_space, namespace_separator, name);
}

void Dsl::qualify_calls(const Unit& unit, Value& value) const {
  if (unit.name_space.empty()) return;
  if (value.is_list()) {
    for (Value& item : value.as_list()) qualify_calls(unit, item);
  } else if (value.is_map()) {
    const bool call = is_call(value);
    for (auto& [key, item] : value.as_map()) {
      if (Value* name = call ? name_argument(key, item) : nullptr)
        *name = qualify(unit, name->as_string());
      qualify_calls(unit, item);
    }
  }
}

std::string Dsl::version_name(int minor_version) const {
  return fmt::format("{}{}", version_prefix, minor_version);
}

std::optional<std::string> Dsl::hint_for_unknown(Report& report, std::string_view name,
                                                 const Strings& known) const {
  if (std::string later = later_generation_hint(name); !later.empty()) return later;
  const std::string import = missing_import(name, known);
  if (import.empty()) return did_you_mean(name, known);
  std::string hint = report.suggest_import(import);
  return hint.empty() ? std::nullopt : std::optional{std::move(hint)};
}

}  // namespace tutti::cloudify
