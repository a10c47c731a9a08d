#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "core/value.hpp"
#include "engine/model/plan.hpp"
#include "engine/model/problem.hpp"

namespace tutti {

/// What a walk through one value finds wrong with it, in the same words for both languages.
class Findings {
 public:
  /// Messages begin with `subject`, which must outlive this: "input 'port'".
  explicit Findings(std::string_view subject) : subject_{subject} {}

  void enter(Value key) { path_.push_back(std::move(key)); }
  void leave() { path_.pop_back(); }
  [[nodiscard]] std::size_t depth() const { return path_.size(); }

  // Each is about the part that was last entered.
  void add(std::string_view fault, std::string hint = {});
  void add_mismatch(const Value& value, std::string_view type, std::string hint = {});
  void add_missing(std::string_view field);
  /// Adds the keys of `given` that are not among `fields`. Returns the fields that those are slips
  /// of, which are then not to be called missing too.
  Strings add_undeclared(const Map& given, const Parameters& fields, std::string_view type);

  [[nodiscard]] std::size_t count() const { return problems_.size(); }
  [[nodiscard]] Problems take() { return std::move(problems_); }

 private:
  std::string_view subject_;
  List path_;
  Problems problems_;
};

}  // namespace tutti
