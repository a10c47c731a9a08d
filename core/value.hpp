#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/ordered_map.hpp"

namespace tutti {

class Value;
using List = std::vector<Value>;
using Map = OrderedMap<Value>;
using Strings = std::vector<std::string>;

/// What a property, an input or a JSON document holds.
///
/// Write `List{a, b}` and `Map{{"key", a}}`. Copy a List with `=`: braces would wrap it in another.
class Value {
 public:
  enum class Kind { null, boolean, integer, real, string, list, map };

  Value() noexcept;
  Value(std::nullptr_t) noexcept;
  Value(double real);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(List items);
  Value(const Strings& items);
  Value(Map entries);

  /// A template, so that a pointer never turns into a boolean.
  template <std::integral T>
  Value(T number) : Value{} {
    if constexpr (std::same_as<T, bool>) {
      set_boolean(number);
    } else {
      set_integer(static_cast<std::int64_t>(number));
    }
  }

  /// Nothing becomes null.
  template <typename T>
  Value(const std::optional<T>& maybe) : Value{maybe ? Value(*maybe) : Value()} {}

  // Out of line: inlining the variant's would slow the build of every file.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(data_.index()); }
  [[nodiscard]] bool is_null() const { return kind() == Kind::null; }
  [[nodiscard]] bool is_bool() const { return kind() == Kind::boolean; }
  [[nodiscard]] bool is_integer() const { return kind() == Kind::integer; }
  [[nodiscard]] bool is_real() const { return kind() == Kind::real; }
  [[nodiscard]] bool is_number() const { return is_integer() || is_real(); }
  [[nodiscard]] bool is_string() const { return kind() == Kind::string; }
  [[nodiscard]] bool is_list() const { return kind() == Kind::list; }
  [[nodiscard]] bool is_map() const { return kind() == Kind::map; }

  // Each throws Error ("expected a list, not a string") when the value is of another kind.
  [[nodiscard]] bool as_bool() const;
  [[nodiscard]] std::int64_t as_integer() const;
  [[nodiscard]] double as_number() const;  ///< An integer or a real.
  [[nodiscard]] const std::string& as_string() const;
  [[nodiscard]] const List& as_list() const;
  [[nodiscard]] List& as_list();
  [[nodiscard]] const Map& as_map() const;
  [[nodiscard]] Map& as_map();
  [[nodiscard]] Strings as_strings() const;  ///< A list of strings.

  /// Nothing when this is no map, or lacks `key`.
  [[nodiscard]] const Value* find(std::string_view key) const;
  /// Null where find gives nothing, so that look-ups can be chained.
  [[nodiscard]] const Value& operator[](std::string_view key) const;

  /// As in Python: false for null, false, zero and whatever is empty.
  [[nodiscard]] bool truthy() const;

  /// Values of different kinds differ, 1 and 1.0 included.
  friend bool operator==(const Value& left, const Value& right);

 private:
  void set_boolean(bool boolean);
  void set_integer(std::int64_t integer);

  std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Map> data_;
};

/// "a string", "an integer", "null": for messages.
[[nodiscard]] std::string_view describe(Value::Kind kind);

}  // namespace tutti
