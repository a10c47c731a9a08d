#include "engine/deploy/findings.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/functions/key_path.hpp"

namespace tutti {

void Findings::add(std::string_view fault, std::string hint) {
  std::string keys = path_text("", path_);
  if (!keys.empty()) keys = fmt::format(", at {},", keys.substr(keys.starts_with('.') ? 1 : 0));
  problems_.push_back({path_, fmt::format("{}{} {}", subject_, keys, fault), std::move(hint)});
}

void Findings::add_mismatch(const Value& value, std::string_view type, std::string hint) {
  add(fmt::format("must be of type {}, but is {}", type, describe(value.kind())), std::move(hint));
}

void Findings::add_missing(std::string_view field) {
  add(fmt::format("lacks the required field '{}'", field));
}

Strings Findings::add_undeclared(const Map& given, const Parameters& fields,
                                 std::string_view type) {
  Strings misspelt;
  for (const auto& [name, value] : given) {
    if (fields.contains(name)) continue;
    const Strings names = fields.keys();
    if (const std::string* meant = nearest_name(name, names)) misspelt.push_back(*meant);
    add(fmt::format("has a field '{}', which type {} does not declare", name, type),
        did_you_mean(name, names));
    problems_.back().path.emplace_back(name);
  }
  return misspelt;
}

}  // namespace tutti
