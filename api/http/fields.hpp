#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/time.hpp"
#include "core/value.hpp"

namespace tutti::http {

/// The named values of a JSON body or of a query. Null means "not given", and booleans and numbers
/// may come as text. Each reader throws an Error that names the field at fault.
class Fields {
 public:
  explicit Fields(Map values = {}) : values_{std::move(values)} {}

  /// `what` names the text in an error: "the request's body".
  [[nodiscard]] static Fields from_json(std::string_view text, std::string_view what);

  [[nodiscard]] const Map& all() const { return values_; }
  [[nodiscard]] const Value& operator[](std::string_view name) const { return values_.get(name); }
  [[nodiscard]] bool has(std::string_view name) const { return !values_.get(name).is_null(); }

  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  /// Neither absent nor empty.
  [[nodiscard]] std::string required_text(std::string_view name) const;
  [[nodiscard]] std::optional<bool> boolean(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const { return boolean(name).value_or(false); }
  [[nodiscard]] std::optional<std::int64_t> integer(
      std::string_view name, std::int64_t least,
      std::int64_t most = std::numeric_limits<std::int32_t>::max()) const;
  [[nodiscard]] std::optional<Duration> seconds(std::string_view name) const;
  [[nodiscard]] std::optional<Time> time(std::string_view name) const;

  // Empty when not given.
  [[nodiscard]] Map map(std::string_view name) const;
  [[nodiscard]] List list(std::string_view name) const;
  [[nodiscard]] Strings strings(std::string_view name) const;

 private:
  [[noreturn]] void refuse(std::string_view name, std::string_view expected) const;

  Map values_;
};

}  // namespace tutti::http
