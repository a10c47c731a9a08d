#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/value.hpp"

namespace tutti::ctx {

/// The words of one call, taken from left to right.
class Words {
 public:
  explicit Words(List words) : words_(std::move(words)) {}

  [[nodiscard]] std::size_t left() const { return words_.size() - taken_; }
  [[nodiscard]] const Value& peek() const { return words_.at(taken_); }
  Value take() { return std::move(words_.at(taken_++)); }

  /// The next word as the name of an attribute, with `-` read as `_`; empty if there is none.
  std::string take_name();
  /// For a name that was none of `known`.
  [[nodiscard]] Error unknown_name(const Strings& known) const;

  /// The rest as the arguments of a call, by parameter. A last word that is a map gives arguments
  /// by name, if it can be read that way. The first `required` parameters must be given.
  Map take_arguments(const Strings& parameters, std::size_t required = 0);

  /// The names taken so far: "ctx node properties".
  [[nodiscard]] std::string subject() const;

 private:
  [[nodiscard]] bool ends_with_keywords(const Strings& parameters, std::size_t required) const;

  List words_;
  std::size_t taken_ = 0;
  Strings names_{"ctx"};
};

}  // namespace tutti::ctx
