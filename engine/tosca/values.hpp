#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/tosca/catalog.hpp"

// Values as they are written, to values as a Plan holds them.

namespace tutti::tosca {

/// A function call in either generation's syntax.
struct WrittenCall {
  std::string_view name;  ///< Without its '$'.
  Item call;
  Item arguments;  ///< Absent for a bare "$value".
};

[[nodiscard]] std::optional<WrittenCall> as_written_call(const Item& item);

[[nodiscard]] bool is_built_in(const WrittenCall& call);

/// Visits the calls at any depth, those among another's arguments too.
void for_each_written_call(const Item& item, const std::function<void(const WrittenCall&)>& visit);

/// The key that leads to `item`, less the escape of a leading '$'.
[[nodiscard]] std::string key_of(const Item& item);

/// A schema's built-in type and parts, whether it names them itself or through a data type.
struct Shape {
  Shape(const ValueSchema& schema, const Plan& plan);

  /// The schema of what lies under `key`, or at any position; null if that is not known.
  [[nodiscard]] const ValueSchema* part(std::string_view key) const;

  std::string_view base;  ///< Empty if it has fields, or if anything goes.
  const ValueSchema* key = nullptr;
  const ValueSchema* entry = nullptr;
  const Parameters* fields = nullptr;
};

/// A value of any type. Only the arguments of its calls are checked.
[[nodiscard]] Value read_value(const Item& written, const Context& context);

/// A value that must fit `schema`, with the defaults of its fields. `subject` is for messages.
[[nodiscard]] Value read_value(const Item& written, const ValueSchema& schema,
                               std::string_view subject, const Context& context);

/// A count or an index: a call, or an integer that is not negative.
[[nodiscard]] Value read_count_value(const Item& written, const Context& context);

/// A condition of 2.0, which must be a call or a Boolean.
[[nodiscard]] Value read_clause(const Item& written, const Context& context);

/// One of 1.x's constraints, as a call about `subject`, which is of `schema`. Null after an error.
[[nodiscard]] Value read_constraint(const Item& constraint, const ValueSchema& schema,
                                    const Value& subject, const Context& context);

/// A call that is true if all the clauses are; null if there is none.
[[nodiscard]] Value all_of(List clauses);

}  // namespace tutti::tosca
