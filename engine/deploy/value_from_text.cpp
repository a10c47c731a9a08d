#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "engine/deploy/bind.hpp"
#include "engine/deploy/types.hpp"
#include "engine/yaml/read_value.hpp"

namespace tutti {
namespace {

/// Decimal only, so that 010 is ten.
template <typename Number>
std::optional<Value> number_from(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool whole = failure == std::errc{} && end == text.data() + text.size();
  return whole && std::isfinite(number) ? std::optional<Value>{number} : std::nullopt;
}

std::optional<Value> boolean_from(std::string_view text) {
  const std::string word = ascii_lower(text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

std::optional<Value> collection_from(std::string_view text) {
  try {
    Value value = read_yaml_value(text, "");
    if (value.is_list() || value.is_map()) return value;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Without a type to go by, a scalar is converted only if it would be written the same way again:
/// 8080 and true are, 1.10 and 007 are not.
std::optional<Value> guess_from(std::string_view text) {
  if (text.starts_with("{{")) return std::nullopt;  // A template.
  if (text.starts_with('[') || text.starts_with('{')) return collection_from(text);
  if (text == "true" || text == "false") return boolean_from(text);
  if (text == "null") return Value{};
  auto number = number_from<std::int64_t>(text);
  if (!number) number = number_from<double>(text);
  return number && to_json(*number) == text ? number : std::nullopt;
}

/// Brackets are optional around plain items: `db`, or `80,443`.
std::optional<Value> list_from(std::string_view text, std::string_view item_type) {
  std::optional<Value> collection = collection_from(text);
  if (collection || text.starts_with('[')) return collection;
  List items;
  for (const std::string& part : split(text, ",")) {
    const std::string_view item = trim(part);
    if (item.empty() || item == "null" || item.find_first_of("[]{}\"'") != std::string_view::npos)
      return std::nullopt;
    items.push_back(value_from_text(item, item_type));
  }
  return items.empty() ? std::nullopt : std::optional<Value>{std::move(items)};
}

std::optional<Value> typed_from(std::string_view text, std::string_view type) {
  if (type.empty()) return guess_from(text);
  if (type == "string" || type == "textarea" || type == "regex" || is_manager_type(type)) {
    return std::nullopt;
  }
  text = trim(text);
  if (text.starts_with('{')) return collection_from(text);  // A call will do for any type.
  if (type == "boolean") return boolean_from(text);
  if (type == "list" || type.starts_with("list ")) return list_from(text, trim(type.substr(4)));
  if (type != "integer" && type != "float") return collection_from(text);
  const auto integer = number_from<std::int64_t>(text);
  return integer ? integer : number_from<double>(text);
}

}  // namespace

// What does not fit stays text, for the check of its type to refuse by name.
Value value_from_text(std::string_view text, std::string_view type) {
  return typed_from(text, type).value_or(text);
}

}  // namespace tutti
