#include "workflows/manager/json_schema.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"
#include "engine/deploy/pattern.hpp"

namespace tutti {
namespace {

bool fits(const Value& value, const Value& schema) {
  return why_misfit(value, schema).empty();
}

/// The same text for values that JSON holds equal: 1 and 1.0, or maps in different orders.
std::string canonical(const Value& value) {
  if (value.is_number()) {
    const double number = value.as_number();
    const bool is_whole =
        value.is_real() && std::abs(number) < 1e18 && number == std::trunc(number);
    return to_json(is_whole ? Value{static_cast<std::int64_t>(number)} : value);
  }
  Strings parts;
  if (value.is_list()) {
    for (const Value& item : value.as_list()) parts.push_back(canonical(item));
    return "[" + join(parts, ",") + "]";
  }
  if (!value.is_map()) return to_json(value);
  for (const auto& [key, item] : value.as_map()) parts.push_back(to_json(key) + canonical(item));
  std::ranges::sort(parts);
  return "{" + join(parts, ",") + "}";
}

bool has_type(const Value& value, const Value& type) {
  if (type.is_list()) {
    return std::ranges::any_of(type.as_list(),
                               [&](const Value& one) { return has_type(value, one); });
  }
  const bool is_whole = value.is_number() && value.as_number() == std::trunc(value.as_number());
  const OrderedMap<bool> verdicts{{"null", value.is_null()},     {"boolean", value.is_bool()},
                                  {"integer", is_whole},         {"number", value.is_number()},
                                  {"string", value.is_string()}, {"array", value.is_list()},
                                  {"object", value.is_map()}};
  if (const bool* verdict = verdicts.find(type.as_string())) return *verdict;
  throw invalid(fmt::format("there is no type '{}'", type.as_string()));
}

/// A Pattern matches at the start, and a schema's anywhere.
bool is_found_in(std::string_view text, const std::string& pattern) {
  if (Pattern{pattern}.matches(text)) return true;
  const bool looks_ahead = contains(pattern, "(?=") || contains(pattern, "(?!");
  return !looks_ahead && Pattern{"[\\s\\S]*?(?:" + pattern + ")"}.matches(text);
}

/// A keyword of `schema`, its argument, and the value that it is held against.
struct Test {
  const std::string& keyword;
  const Value& argument;
  const Value& schema;
  const Value& value;

  [[nodiscard]] bool size_is_within(std::string_view noun, std::size_t size) const {
    if (!keyword.ends_with(noun)) return true;
    if (keyword.starts_with("min")) return static_cast<double>(size) >= argument.as_number();
    return !keyword.starts_with("max") || static_cast<double>(size) <= argument.as_number();
  }

  [[nodiscard]] std::size_t fitting_schemas() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        argument.as_list(), [&](const Value& one) { return fits(value, one); }));
  }
};

bool number_passes(const Test& test) {
  const auto& [keyword, argument, schema, value] = test;
  const double number = value.as_number();
  // In draft 4, `exclusiveMinimum` is a flag on `minimum`.
  const auto is_strict = [&](const char* flag) { return test.schema[flag] == Value{true}; };
  if (keyword == "minimum" && !is_strict("exclusiveMinimum")) return number >= argument.as_number();
  if (keyword == "maximum" && !is_strict("exclusiveMaximum")) return number <= argument.as_number();
  if (argument.is_bool()) return true;
  if (keyword == "minimum" || keyword == "exclusiveMinimum") return number > argument.as_number();
  if (keyword == "maximum" || keyword == "exclusiveMaximum") return number < argument.as_number();
  if (keyword != "multipleOf") return true;
  const double times = number / argument.as_number();
  return std::abs(times - std::round(times)) < 1e-9;
}

bool string_passes(const Test& test) {
  const std::string& text = test.value.as_string();
  if (test.keyword == "pattern") return is_found_in(text, test.argument.as_string());
  return test.size_is_within("Length", count_code_points(text));
}

/// The schema for an item, if this keyword has one. Before draft 2020-12, `items` and
/// `additionalItems` were what `prefixItems` and `items` are now.
const Value* item_schema(const Test& test, std::size_t index) {
  if (test.keyword == "prefixItems" || (test.keyword == "items" && test.argument.is_list())) {
    return index < test.argument.as_list().size() ? &test.argument.as_list()[index] : nullptr;
  }
  if (test.keyword != "items" && test.keyword != "additionalItems") return nullptr;
  const Value& prefix = test.schema[test.keyword == "items" ? "prefixItems" : "items"];
  const bool applies =
      prefix.is_list() ? index >= prefix.as_list().size() : test.keyword == "items";
  return applies ? &test.argument : nullptr;
}

bool list_passes(const Test& test) {
  const List& items = test.value.as_list();
  if (test.keyword == "contains") {
    return std::ranges::any_of(items, [&](const Value& item) { return fits(item, test.argument); });
  }
  if (test.keyword == "uniqueItems" && test.argument.truthy()) {
    std::set<std::string> seen;
    return std::ranges::all_of(
        items, [&](const Value& item) { return seen.insert(canonical(item)).second; });
  }
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Value* schema = item_schema(test, index);
    if (schema != nullptr && !fits(items[index], *schema)) return false;
  }
  return test.size_is_within("Items", items.size());
}

bool entry_passes(const Test& test, const std::string& key, const Value& item) {
  if (test.keyword == "propertyNames") return fits(key, test.argument);
  const bool by_pattern = test.keyword == "patternProperties";
  if (!by_pattern && test.keyword != "additionalProperties") return true;
  bool is_declared = test.schema["properties"].find(key) != nullptr;
  if (const Value* patterns = test.schema.find("patternProperties")) {
    for (const auto& [pattern, schema] : patterns->as_map()) {
      if (!is_found_in(key, pattern)) continue;
      if (by_pattern && !fits(item, schema)) return false;
      is_declared = true;
    }
  }
  return by_pattern || is_declared || fits(item, test.argument);
}

bool map_passes(const Test& test) {
  const Map& entries = test.value.as_map();
  if (test.keyword == "required") {
    return std::ranges::all_of(test.argument.as_strings(),
                               [&](const std::string& key) { return entries.contains(key); });
  }
  return test.size_is_within("Properties", entries.size()) &&
         std::all_of(entries.begin(), entries.end(), [&](const Map::Entry& entry) {
           return entry_passes(test, entry.first, entry.second);
         });
}

bool passes(const Test& test) {
  const auto& [keyword, argument, schema, value] = test;
  const auto is_value = [&](const Value& other) {
    return canonical(other) == canonical(test.value);
  };
  if (keyword == "type") return has_type(value, argument);
  if (keyword == "const") return is_value(argument);
  if (keyword == "enum") return std::ranges::any_of(argument.as_list(), is_value);
  if (keyword == "not") return !fits(value, argument);
  if (keyword == "allOf") return test.fitting_schemas() == argument.as_list().size();
  if (keyword == "anyOf") return test.fitting_schemas() > 0;
  if (keyword == "oneOf") return test.fitting_schemas() == 1;
  if (keyword == "then" || keyword == "else") {
    const Value* condition = schema.find("if");
    if (condition == nullptr || fits(value, *condition) != (keyword == "then")) return true;
    return fits(value, argument);
  }
  if (value.is_number()) return number_passes(test);
  if (value.is_string()) return string_passes(test);
  if (value.is_list()) return list_passes(test);
  return !value.is_map() || map_passes(test);
}

std::string why_a_property_misfits(const Map& entries, const Map& schemas) {
  for (const auto& [key, schema] : schemas) {
    const Value* item = entries.find(key);
    const std::string reason = item != nullptr ? why_misfit(*item, schema) : "";
    if (!reason.empty()) return fmt::format("in '{}', {}", key, reason);
  }
  return {};
}

}  // namespace

std::string why_misfit(const Value& value, const Value& schema) {
  static const Strings unchecked{"$ref",
                                 "$dynamicRef",
                                 "$recursiveRef",
                                 "dependencies",
                                 "dependentRequired",
                                 "dependentSchemas",
                                 "minContains",
                                 "maxContains",
                                 "unevaluatedItems",
                                 "unevaluatedProperties"};
  if (schema.is_bool()) return schema.as_bool() ? "" : "nothing is allowed";
  for (const auto& [keyword, argument] : schema.as_map()) {
    if (contains(unchecked, keyword)) throw invalid(fmt::format("'{}' is not supported", keyword));
    if (keyword == "properties" && value.is_map()) {
      std::string reason = why_a_property_misfits(value.as_map(), argument.as_map());
      if (!reason.empty()) return reason;
    } else if (!passes({keyword, argument, schema, value})) {
      return fmt::format("it fails {}: {:.200}", keyword, to_json(argument));
    }
  }
  return {};
}

}  // namespace tutti
