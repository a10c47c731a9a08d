#include "engine/functions/near_calls.hpp"

#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/functions/call.hpp"
#include "engine/functions/function.hpp"

namespace tutti {
namespace {

constexpr std::size_t most_reported = 100;

/// Data may well have the key `merge`, or one near it, but hardly one like `get_input`.
bool is_distinctive(std::string_view name) {
  return name.starts_with("get_") && is_function_name(name);
}

const std::string* function_near(std::string_view key) {
  static const Strings names = [] {
    Strings distinctive;
    for (const Function& function : all_functions()) {
      if (is_distinctive(function.name)) distinctive.emplace_back(function.name);
    }
    return distinctive;
  }();
  return key.starts_with('g') || key.starts_with('G') ? nearest_name(key, names) : nullptr;
}

/// Why `key`, in a map of `size` keys that is not a call, makes it look like one.
std::optional<std::string> likeness(const std::string& key, std::size_t size) {
  if (size > 1) {
    if (!is_distinctive(key)) return std::nullopt;
    return "a call is a map with no other key; check the indentation";
  }
  if (is_function_name(std::string_view{key}.substr(0, key.find(':'))))
    return "put a space after the ':'";
  const std::string* meant = function_near(key);
  if (meant == nullptr) return std::nullopt;
  return fmt::format("did you mean '{}'?", *meant);
}

void search(const Value& value, List& path, Problems& found) {
  if (value.is_list()) {
    std::size_t position = 0;
    for (const Value& item : value.as_list()) {
      path.emplace_back(position++);
      search(item, path, found);
      path.pop_back();
    }
  } else if (value.is_map()) {
    const bool is_data = !is_call(value);
    for (const auto& [key, item] : value.as_map()) {
      path.emplace_back(key);
      auto hint = is_data && found.size() < most_reported ? likeness(key, value.as_map().size())
                                                          : std::nullopt;
      if (hint) {
        found.push_back({path, fmt::format("'{}' is plain data here, not a function call", key),
                         std::move(*hint), Severity::warning});
      }
      search(item, path, found);
      path.pop_back();
    }
  }
}

}  // namespace

Problems find_near_calls(const Value& value) {
  List path;
  Problems found;
  search(value, path, found);
  return found;
}

}  // namespace tutti
