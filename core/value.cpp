#include "core/value.hpp"

#include <array>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti {
namespace {

void expect(const Value& value, Value::Kind kind) {
  if (value.kind() == kind) return;
  throw invalid(fmt::format("expected {}, not {}", describe(kind), describe(value.kind())));
}

}  // namespace

Value::Value() noexcept = default;
Value::Value(std::nullptr_t) noexcept {}
Value::Value(double real) : data_{real} {}
Value::Value(std::string text) : data_{std::move(text)} {}
Value::Value(std::string_view text) : data_{std::string{text}} {}
Value::Value(const char* text) : data_{std::string{text}} {}
Value::Value(List items) : data_{std::move(items)} {}
Value::Value(const Strings& items) : data_{List(items.begin(), items.end())} {}
Value::Value(Map entries) : data_{std::move(entries)} {}

Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value::~Value() = default;

// Both assignments go through a temporary, because `other` may lie inside this value.
Value& Value::operator=(const Value& other) {
  if (this != &other) *this = Value(other);
  return *this;
}

Value& Value::operator=(Value&& other) noexcept {
  auto taken = std::move(other.data_);
  data_ = std::move(taken);
  return *this;
}

void Value::set_boolean(bool boolean) {
  data_ = boolean;
}

void Value::set_integer(std::int64_t integer) {
  data_ = integer;
}

bool Value::as_bool() const {
  expect(*this, Kind::boolean);
  return std::get<bool>(data_);
}

std::int64_t Value::as_integer() const {
  expect(*this, Kind::integer);
  return std::get<std::int64_t>(data_);
}

double Value::as_number() const {
  if (is_integer()) return static_cast<double>(as_integer());
  expect(*this, Kind::real);
  return std::get<double>(data_);
}

const std::string& Value::as_string() const {
  expect(*this, Kind::string);
  return std::get<std::string>(data_);
}

const List& Value::as_list() const {
  expect(*this, Kind::list);
  return std::get<List>(data_);
}

List& Value::as_list() {
  expect(*this, Kind::list);
  return std::get<List>(data_);
}

const Map& Value::as_map() const {
  expect(*this, Kind::map);
  return std::get<Map>(data_);
}

Map& Value::as_map() {
  expect(*this, Kind::map);
  return std::get<Map>(data_);
}

Strings Value::as_strings() const {
  Strings strings;
  for (const Value& item : as_list()) strings.push_back(item.as_string());
  return strings;
}

const Value* Value::find(std::string_view key) const {
  return is_map() ? as_map().find(key) : nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  static const Value null;
  const Value* found = find(key);
  return found != nullptr ? *found : null;
}

bool Value::truthy() const {
  switch (kind()) {
    case Kind::null:
      break;
    case Kind::boolean:
      return as_bool();
    case Kind::integer:
    case Kind::real:
      return as_number() != 0;
    case Kind::string:
      return !as_string().empty();
    case Kind::list:
      return !as_list().empty();
    case Kind::map:
      return !as_map().empty();
  }
  return false;
}

bool operator==(const Value& left, const Value& right) {
  return left.data_ == right.data_;
}

std::string_view describe(Value::Kind kind) {
  static constexpr std::array names{"null",     "a boolean", "an integer", "a number",
                                    "a string", "a list",    "a map"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace tutti
