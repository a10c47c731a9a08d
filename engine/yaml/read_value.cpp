#include "engine/yaml/read_value.hpp"

#include <optional>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "engine/yaml/document.hpp"

namespace tutti {
namespace {

/// JSON is not quite YAML 1.1, which reads 1e3 as text and limits the length of a key.
std::optional<Value> read_json(std::string_view text) {
  if (!trim(text).starts_with('{') && !trim(text).starts_with('[')) return std::nullopt;
  try {
    return parse_json(text, yaml::max_nesting);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Value read_yaml_value(std::string_view bytes, const std::string& name) {
  if (auto value = read_json(yaml::Source{name, bytes}.text())) return std::move(*value);
  return yaml::Document{name, bytes}.root().to_value();
}

}  // namespace tutti
