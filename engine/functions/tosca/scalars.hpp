#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/value.hpp"
#include "engine/model/plan.hpp"

// The TOSCA values that are written as text and mean more: scalars, versions and timestamps.

namespace tutti {

/// One of the plan's data types, or a `scalar-unit.*` of 1.x; null for any other name.
[[nodiscard]] const ValueType* find_value_type(std::string_view name, const Plan& plan);

struct Scalar {
  Value number;  ///< An integer or a real, as written.
  std::string unit;
  double multiplier = 1;
  const ValueType* type = nullptr;

  /// In the canonical unit.
  [[nodiscard]] double amount() const { return number.as_number() * multiplier; }
};

/// "10 GiB". In 1.x the space is optional, and so is the case of a unit that it leaves unambiguous.
[[nodiscard]] std::optional<Scalar> read_scalar(const Value& value, const ValueType& type,
                                                const Plan& plan);
/// As the first type that has its unit, and that of `other` if that is given.
[[nodiscard]] std::optional<Scalar> read_any_scalar(const Value& value, const Plan& plan,
                                                    const Value* other = nullptr);
/// A number, or a scalar's amount.
[[nodiscard]] std::optional<double> amount_of(const Value& value, const Plan& plan);

struct Version {
  std::array<std::uint64_t, 3> numbers{};
  std::string qualifier;
  std::uint64_t build = 0;

  /// Two qualifiers of the same numbers are branches, and have no order.
  [[nodiscard]] std::partial_ordering compare(const Version& other) const;
};

/// "1.2", "1.2.3.beta-4"; in 1.x, also "14".
[[nodiscard]] std::optional<Version> read_version(std::string_view text, bool strict);

/// Seconds since 1970. RFC 3339 or a date alone; unless `strict`, also YAML's looser forms.
[[nodiscard]] std::optional<double> read_timestamp(std::string_view text, bool strict);

/// Whether the plan's dialect takes every YAML scalar for just what it is, as 2.0 does.
[[nodiscard]] bool has_strict_values(const Plan& plan);

}  // namespace tutti
