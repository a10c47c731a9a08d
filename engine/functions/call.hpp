#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti {

struct Function;

/// A view of a map whose only key, apart from `type`, names an intrinsic function.
struct Call {
  const Function& function;
  std::string_view name;
  const Value& arguments;

  /// The first item of a list of arguments, or the only argument: what the call asks for.
  [[nodiscard]] const Value& subject() const;
};

[[nodiscard]] bool is_function_name(std::string_view name);

[[nodiscard]] std::optional<Call> as_call(const Value& value);
[[nodiscard]] bool is_call(const Value& value);

/// Whether there is a call at any depth.
[[nodiscard]] bool contains_call(const Value& value);

/// Visits the calls at any depth, those among another's arguments too.
void for_each_call(const Value& value, const std::function<void(const Call&)>& visit);

}  // namespace tutti
