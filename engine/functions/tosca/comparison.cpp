#include "engine/functions/tosca/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "engine/functions/key_path.hpp"
#include "engine/functions/tosca/scalars.hpp"

namespace tutti {
namespace {

/// Conversion rounds, and 0.1 GHz must still be 100 MHz.
std::partial_ordering compare_amounts(double left, double right) {
  const bool close = std::abs(left - right) <= 1e-14 * std::min(std::abs(left), std::abs(right));
  return close ? std::partial_ordering::equivalent : left <=> right;
}

std::optional<std::partial_ordering> compare_versions(const Value& left, const Value& right) {
  const auto one = read_version(key_text(left), false);
  const auto other = read_version(key_text(right), false);
  return one && other ? std::optional{one->compare(*other)} : std::nullopt;
}

}  // namespace

Comparison::Comparison(const Plan& plan, std::string_view type)
    : plan_{plan},
      type_{find_value_type(type, plan)},
      base_{type_ != nullptr ? std::string_view{type_->base.type} : type} {}

std::optional<std::partial_ordering> Comparison::by_meaning(const Value& left,
                                                            const Value& right) const {
  if (left.is_integer() && right.is_integer()) return left.as_integer() <=> right.as_integer();
  if (left.is_number() && right.is_number()) return left.as_number() <=> right.as_number();
  if (base_ == "version") return compare_versions(left, right);
  if (base_ == "string" || !left.is_string() || !right.is_string()) return std::nullopt;

  const auto first = base_ == "scalar" && type_ != nullptr ? read_scalar(left, *type_, plan_)
                                                           : read_any_scalar(left, plan_, &right);
  if (const auto second = first ? read_scalar(right, *first->type, plan_) : std::nullopt) {
    return compare_amounts(first->amount(), second->amount());
  }
  const auto earlier = read_timestamp(left.as_string(), false);
  const auto later = read_timestamp(right.as_string(), false);
  return earlier && later ? std::optional{*earlier <=> *later} : std::nullopt;
}

std::partial_ordering Comparison::order(const Value& left, const Value& right) const {
  if (const auto meant = by_meaning(left, right)) return *meant;
  if (const auto meant = base_ != "string" ? compare_versions(left, right) : std::nullopt) {
    return *meant;
  }
  if (left.is_string() && right.is_string()) return left.as_string() <=> right.as_string();
  return std::partial_ordering::unordered;
}

bool Comparison::equal(const Value& left, const Value& right) const {
  if (left.is_list() && right.is_list()) {
    return std::ranges::equal(
        left.as_list(), right.as_list(),
        [this](const Value& one, const Value& other) { return equal(one, other); });
  }
  if (left == right) return true;
  if (const auto meant = by_meaning(left, right)) return std::is_eq(*meant);
  // In 1.x, 2 is a way to write the string "2".
  const auto spells = [](const Value& text, const Value& plain) {
    return text.is_string() && (plain.is_number() || plain.is_bool()) &&
           text.as_string() == key_text(plain);
  };
  return !has_strict_values(plan_) && (spells(left, right) || spells(right, left));
}

}  // namespace tutti
