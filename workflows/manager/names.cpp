#include "workflows/manager/names.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "core/unicode.hpp"

namespace tutti {
namespace {

constexpr std::size_t max_name_size = 256;

std::pair<std::string, Value> read_label(const Value& item) {
  const std::size_t size = item.is_map() ? item.as_map().size() : 0;
  if (size == 1) return item.as_map().entry(0);
  if (item["key"].is_string()) return {item["key"].as_string(), item["value"]};
  throw invalid(
      fmt::format(R"(each of 'labels' must be {{"KEY": "VALUE"}}, not {})", to_json(item)));
}

void check_label_key(const std::string& key) {
  check_id("label key", key);
  if (key.starts_with("csys-") && !contains(reserved_label_keys(), key)) {
    throw invalid(fmt::format("label key '{}' has the reserved prefix csys-", key));
  }
}

}  // namespace

const Strings& reserved_label_keys() {
  static const Strings keys{"csys-obj-name",      "csys-obj-type",     "csys-obj-parent",
                            "csys-env-type",      "csys-environment",  "csys-consumer-id",
                            "csys-location-name", "csys-location-lat", "csys-location-long",
                            "csys-wrcp-services", "csys-wrcp-group-id"};
  return keys;
}

void check_id(std::string_view what, std::string_view id) {
  const std::string allowed = std::string{lower_alphanumerics} + "-_.~";
  const bool valid = !id.empty() && id.size() <= max_name_size &&
                     ascii_lower(id).find_first_not_of(allowed) == std::string::npos;
  if (!valid) {
    throw invalid(fmt::format("{} {} must be 1 to {} letters, digits and -_.~", what,
                              to_json(id.substr(0, max_name_size + 1)), max_name_size));
  }
  // No URL could name these.
  if (id == "." || id == "..") throw invalid(fmt::format("{} must not be '{}'", what, id));
}

void check_display_text(std::string_view what, std::string_view text) {
  const bool has_control = std::any_of(text.begin(), text.end(), [](unsigned char character) {
    return character < 0x20 || character == 0x7f;
  });
  if (text.empty() || count_code_points(text) > max_name_size || has_control) {
    throw invalid(fmt::format("{} must be 1 to {} characters, without control characters", what,
                              max_name_size));
  }
}

std::vector<Label> read_labels(const List& items, const Ownership& ownership) {
  std::vector<Label> labels;
  std::set<std::pair<std::string, std::string>> seen;
  for (const Value& item : items) {
    const auto [written_key, value] = read_label(item);
    const std::string key = ascii_lower(written_key);
    check_label_key(key);
    const std::string what = fmt::format("the value of label '{}'", key);
    if (!value.is_string() || contains(value.as_string(), "\"")) {
      throw invalid(what + " must be a string without double quotes");
    }
    check_display_text(what, value.as_string());
    if (seen.emplace(key, value.as_string()).second) {
      labels.push_back({key, value.as_string(), ownership.created_at, ownership.created_by});
    }
  }
  return labels;
}

List label_items(const OrderedMap<List>& labels) {
  List items;
  for (const auto& [key, values] : labels) {
    for (const Value& value : values) items.emplace_back(Map{{"key", key}, {"value", value}});
  }
  return items;
}

Strings label_values(const std::vector<Label>& labels, std::string_view key) {
  Strings values;
  for (const Label& label : labels) {
    if (label.key == key) values.push_back(label.value);
  }
  return values;
}

}  // namespace tutti
