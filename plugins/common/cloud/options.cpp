#include "plugins/common/cloud/options.hpp"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"

namespace tutti::cloud {
namespace {

bool is_set(const Value& value) {
  return value.truthy() || value.is_bool() || value.is_number();
}

}  // namespace

Options::Options(const Value& map, std::string name) : name_{std::move(name)} {
  if (!is_set(map)) return;
  if (!map.is_map()) {
    throw invalid(fmt::format("'{}' must be a map, not {}", name_, describe(map.kind())));
  }
  for (const auto& [key, value] : map.as_map()) {
    if (is_set(value)) map_.set(key, value);
  }
}

std::string Options::text(std::string_view key, std::string_view otherwise) const {
  return has(key) ? as_text(key, map_.at(key)) : std::string{otherwise};
}

std::string Options::required(std::string_view key) const {
  if (!has(key)) refuse(key, "is required");
  return text(key);
}

Strings Options::texts(std::string_view key) const {
  if (!has(key)) return {};
  if (!map_.at(key).is_list()) return {text(key)};
  Strings items;
  for (const Value& item : map_.at(key).as_list()) items.push_back(as_text(key, item));
  return items;
}

bool Options::flag(std::string_view key, bool otherwise) const {
  if (!has(key)) return otherwise;
  const std::string word = ascii_lower(python_str(map_.at(key)));
  if (word != "true" && word != "false") refuse(key, "must be true or false");
  return word == "true";
}

std::optional<double> Options::number(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const std::string digits = python_str(map_.at(key));
  const char* end = digits.data() + digits.size();
  double number = 0;
  const std::from_chars_result read = std::from_chars(digits.data(), end, number);
  if (read.ec != std::errc{} || read.ptr != end || !std::isfinite(number)) {
    refuse(key, "must be a number");
  }
  return number;
}

Options Options::block(std::string_view key) const {
  return Options{map_.get(key), name_of(key)};
}

std::vector<Options> Options::blocks(std::string_view key) const {
  if (!has(key)) return {};
  const Value& list = map_.at(key);
  if (!list.is_list()) refuse(key, fmt::format("must be a list, not {}", describe(list.kind())));
  std::vector<Options> items;
  for (const Value& item : list.as_list()) {
    items.emplace_back(item, fmt::format("{}[{}]", name_of(key), items.size()));
  }
  return items;
}

void Options::allow_only(const Strings& keys) const {
  for (const std::string& key : map_.keys()) {
    if (contains(keys, key)) continue;
    const std::string hint = did_you_mean(key, keys);
    refuse(key, "is not known; " + (hint.empty() ? "the choices are " + join(keys, ", ") : hint));
  }
}

void Options::refuse(std::string_view key, std::string_view problem) const {
  throw invalid(fmt::format("'{}' {}", name_of(key), problem));
}

std::string Options::name_of(std::string_view key) const {
  return name_.empty() ? std::string{key} : fmt::format("{}.{}", name_, key);
}

std::string Options::as_text(std::string_view key, const Value& value) const {
  if (!value.is_string() && !value.is_number()) {
    refuse(key, fmt::format("must be text, not {}", describe(value.kind())));
  }
  return python_str(value);
}

}  // namespace tutti::cloud
