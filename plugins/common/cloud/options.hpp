#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti::cloud {

/// Reads a map that a blueprint gave: properties, inputs, or a block in them. Blueprints pass `''`,
/// `{}` and `[]` for what they do not use, so whatever is empty counts as unset. A value of the
/// wrong kind is an Error that names it.
class Options {
 public:
  /// `name` is the map's own, for messages; empty for inputs and properties.
  explicit Options(const Value& map, std::string name = {});

  /// Null if it is unset.
  [[nodiscard]] const Value& operator[](std::string_view key) const { return map_.get(key); }
  [[nodiscard]] bool has(std::string_view key) const { return map_.contains(key); }
  [[nodiscard]] const Map& all() const { return map_; }

  /// A number counts as its digits.
  [[nodiscard]] std::string text(std::string_view key, std::string_view otherwise = {}) const;
  [[nodiscard]] std::string required(std::string_view key) const;
  /// One text or a list of them.
  [[nodiscard]] Strings texts(std::string_view key) const;
  // These two also read text, as an input without a type may be.
  [[nodiscard]] bool flag(std::string_view key, bool otherwise = false) const;
  [[nodiscard]] std::optional<double> number(std::string_view key) const;

  [[nodiscard]] Options block(std::string_view key) const;
  /// A list of maps.
  [[nodiscard]] std::vector<Options> blocks(std::string_view key) const;

  /// Refuses any other key, with a hint.
  void allow_only(const Strings& keys) const;

  /// Throws "'gcp_config.zone' " and `problem`.
  [[noreturn]] void refuse(std::string_view key, std::string_view problem) const;

 private:
  [[nodiscard]] std::string name_of(std::string_view key) const;
  [[nodiscard]] std::string as_text(std::string_view key, const Value& value) const;

  Map map_;
  std::string name_;
};

}  // namespace tutti::cloud
