#include "plugins/script/ctx/maps.hpp"

#include <algorithm>
#include <charconv>
#include <span>
#include <variant>

#include <fmt/format.h>

#include "core/python_text.hpp"
#include "core/text.hpp"

namespace tutti::ctx {
namespace {

constexpr std::size_t max_path_length = 100;

using Step = std::variant<std::string, std::size_t>;

/// Removes a final `[N]`, unless nothing would be left.
std::optional<std::size_t> take_index(std::string_view& segment) {
  const std::size_t open = segment.rfind('[');
  if (!segment.ends_with(']') || open == 0 || open == std::string_view::npos) return std::nullopt;
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(&segment[open + 1], &segment.back(), index);
  if (error != std::errc{} || end != &segment.back()) return std::nullopt;
  segment = segment.substr(0, open);
  return index;
}

/// The first step is always a key.
std::vector<Step> parse_path(const std::string& path) {
  std::vector<Step> steps;
  for (const std::string& whole : split(path, ".")) {
    std::string_view segment = whole;
    const auto first = static_cast<std::ptrdiff_t>(steps.size());
    while (const auto index = take_index(segment)) steps.emplace_back(*index);
    steps.emplace_back(std::string{segment});
    std::reverse(steps.begin() + first, steps.end());
  }
  if (steps.size() > max_path_length) {
    throw invalid(fmt::format("a path may have at most {} steps", max_path_length));
  }
  return steps;
}

const Value* step_into(const Value& value, const Step& step) {
  if (const auto* key = std::get_if<std::string>(&step)) return value.find(*key);
  const std::size_t index = std::get<std::size_t>(step);
  return value.is_list() && index < value.as_list().size() ? &value.as_list()[index] : nullptr;
}

const Value* find_at(const Map& map, std::span<const Step> steps) {
  const Value* value = map.find(std::get<std::string>(steps.front()));
  for (const Step& step : steps.subspan(1)) {
    if (value != nullptr) value = step_into(*value, step);
  }
  return value;
}

/// Scripts look for these words.
Error illegal_path(const std::string& path) {
  return invalid("illegal path: " + path);
}

Value read_path(const Map& map, const std::string& path) {
  const Value* value = find_at(map, parse_path(path));
  if (value == nullptr) value = map.find(path);  // a key with a dot in it
  if (value == nullptr) throw illegal_path(path);
  return *value;
}

/// Makes what is missing. The index after a list's last item appends to it.
Value* make_way(Value& value, const Step& step) {
  if (const auto* key = std::get_if<std::string>(&step)) {
    if (value.is_null()) value = Map{};
    return value.is_map() ? &value.as_map()[*key] : nullptr;
  }
  if (value.is_null()) value = List{};
  const std::size_t index = std::get<std::size_t>(step);
  if (!value.is_list() || index > value.as_list().size()) return nullptr;
  List& items = value.as_list();
  return index == items.size() ? &items.emplace_back() : &items[index];
}

/// Changes as little as it can: the path, or the first list on it.
Change write_path(const Map& map, const std::string& path, Value value) {
  const std::vector<Step> steps = parse_path(path);
  Strings keys{std::get<std::string>(steps.front())};
  const Value* present = map.find(keys.back());
  auto step = steps.begin() + 1;
  for (; step != steps.end() && std::holds_alternative<std::string>(*step); ++step) {
    if (present != nullptr && !present->is_map() && !present->is_null()) throw illegal_path(path);
    keys.push_back(std::get<std::string>(*step));
    if (present != nullptr) present = present->find(keys.back());
  }

  Value changed = present != nullptr && step != steps.end() ? *present : Value{};
  Value* place = &changed;
  for (; step != steps.end(); ++step) {
    place = make_way(*place, *step);
    if (place == nullptr) throw illegal_path(path);
  }
  *place = std::move(value);
  return {std::move(keys), std::move(changed)};
}

/// `get`, `pop` and `setdefault`: KEY [DEFAULT].
Value use_key(const Map& map, const std::string& method, Words& words,
              std::vector<Change>& changes) {
  const std::string key = python_str(words.take());
  const bool has_default = words.left() > 0;
  Value fallback = has_default ? words.take() : Value{};
  const Value* present = map.find(key);
  if (method == "pop" && present != nullptr) changes.push_back({{key}, std::nullopt});
  if (method == "pop" && present == nullptr && !has_default) throw illegal_path(key);
  if (method == "setdefault" && present == nullptr) changes.push_back({{key}, fallback});
  if (present != nullptr) return *present;
  return fallback;
}

/// Nothing if `method` is none of those without arguments.
std::optional<Value> use_whole(const Map& map, const std::string& method,
                               std::vector<Change>& changes) {
  if (method == "copy") return Value{map};
  if (method == "keys") return Value{map.keys()};
  if (method == "clear") {
    for (const auto& [key, value] : map) changes.push_back({{key}, std::nullopt});
    return Value{};
  }
  if (method != "values" && method != "items") return std::nullopt;
  List items;
  for (const auto& [key, value] : map) {
    items.push_back(method == "items" ? Value{List{key, value}} : value);
  }
  return Value{std::move(items)};
}

}  // namespace

Value use_map(const Map& map, Words& words, std::vector<Change>& changes) {
  if (words.left() == 0) return map;
  const std::string first = python_str(words.take());

  if (words.left() == 0) {
    const auto whole = map.contains(first) ? std::nullopt : use_whole(map, first, changes);
    return whole ? *whole : read_path(map, first);
  }
  if ((first == "get" || first == "pop" || first == "setdefault") && words.left() <= 2) {
    return use_key(map, first, words, changes);
  }
  if (words.left() > 1) {
    throw invalid(fmt::format("'{}' takes a path and at most one value; quote a value with spaces",
                              words.subject()));
  }
  Value value = words.take();
  if (first == "update" && value.is_map()) {
    for (auto& [key, item] : value.as_map()) changes.push_back({{key}, std::move(item)});
  } else {
    changes.push_back(write_path(map, first, std::move(value)));
  }
  return {};
}

Value read_map(const Map& map, Words& words) {
  std::vector<Change> changes;
  Value result = use_map(map, words, changes);
  if (!changes.empty()) throw read_only(words);
  return result;
}

Value read_value(const Value& value, Words& words) {
  if (value.is_map()) return read_map(value.as_map(), words);
  if (words.left() == 0) return value;
  throw invalid(
      fmt::format("'{}' is {}, and takes no more words", words.subject(), describe(value.kind())));
}

Error read_only(const Words& words) {
  return invalid(fmt::format("'{}' is read-only", words.subject()));
}

}  // namespace tutti::ctx
