#include "engine/tosca/types.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.hpp"

namespace tutti::tosca {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, kind_count> words{{
    {"repositories", "repository"},
    {"data_types", "data type"},
    {"artifact_types", "artifact type"},
    {"functions", "function"},
    {"interface_types", "interface type"},
    {"capability_types", "capability type"},
    {"relationship_types", "relationship type"},
    {"node_types", "node type"},
    {"group_types", "group type"},
    {"policy_types", "policy type"},
}};

}  // namespace

std::string_view section_of(Kind kind) {
  return words.at(static_cast<std::size_t>(kind)).first;
}

std::string_view noun_of(Kind kind) {
  return words.at(static_cast<std::size_t>(kind)).second;
}

bool Type::is_a(const Type& other) const {
  if (kind != other.kind) return false;
  for (const Type* type = this; type != nullptr; type = type->parent) {
    // Many packages bring their own copy of the normative types.
    const bool copy = (type->is_normative() || other.is_normative()) &&
                      type->written.name() == other.written.name();
    if (type == &other || copy) return true;
  }
  return !features.complete;
}

bool Type::is_any(const Types& valid) const {
  return valid.empty() ||
         std::any_of(valid.begin(), valid.end(), [this](const Type* type) { return is_a(*type); });
}

Strings Type::hierarchy() const {
  std::size_t depth = 0;
  for (const Type* type = this; type != nullptr; type = type->parent) ++depth;
  Strings names(depth);
  for (const Type* type = this; type != nullptr; type = type->parent) names[--depth] = type->name;
  return names;
}

std::string names_of(const Types& types) {
  Strings names;
  for (const Type* type : types) names.push_back("'" + type->name + "'");
  return join(names, " or ");
}

}  // namespace tutti::tosca
