#pragma once

#include <compare>
#include <optional>
#include <string_view>

#include "core/value.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// Compares as values of `type` where that is known, and else as what both look like.
class Comparison {
 public:
  Comparison(const Plan& plan, std::string_view type);

  [[nodiscard]] std::partial_ordering order(const Value& left, const Value& right) const;
  [[nodiscard]] bool equal(const Value& left, const Value& right) const;

 private:
  [[nodiscard]] std::optional<std::partial_ordering> by_meaning(const Value& left,
                                                                const Value& right) const;

  const Plan& plan_;
  const ValueType* type_;
  std::string_view base_;
};

}  // namespace tutti
