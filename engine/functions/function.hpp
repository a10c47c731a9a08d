#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "core/value.hpp"
#include "engine/model/problem.hpp"

// The table of intrinsic functions. To add one, write its body and give it a row in function.cpp.

namespace tutti {

class Evaluator;
struct Parties;

/// What a function's body is given. The arguments are evaluated and fit its signature.
struct Invocation {
  Evaluator& evaluator;
  const Parties& parties;
  const List& arguments;  ///< An argument that stood alone is the only item.
  const Value& type;      ///< The `type` beside the call, or null.
};

/// Nothing, when the result cannot be known before run time.
using Evaluated = std::optional<Value>;

enum class Timing {
  deploy,     ///< When the deployment is created. Its arguments must be known by then.
  earliest,   ///< As soon as its arguments are known.
  piecemeal,  ///< The same, but its body is also tried while some of them are not.
  run,        ///< Whenever the value is needed.
};

enum class Argument {
  anything,
  text,
  map,
  list,
  boolean,
  nothing,           ///< For a function that takes an empty list.
  key,               ///< A name or an index.
  keys,              ///< A key, or a list of them.
  index,             ///< An integer, or digits.
  optional_integer,  ///< Null is as good as leaving it out.
};

struct Signature {
  bool text_alone = false;       ///< One string will do in place of a list.
  std::vector<Argument> listed;  ///< Empty when no list is taken.
  std::size_t required = 0;
  bool last_repeats = false;
};

struct Function {
  std::string_view name;
  std::string_view usage;  ///< "[NODE, PROPERTY, KEY...]"
  Signature signature;
  Timing timing;
  Evaluated (*body)(const Invocation&);
  /// A rule that the signature cannot express. Any argument may still be a call.
  std::optional<Problem> (*further_check)(const List& arguments) = nullptr;
  bool names_node = false;  ///< The first argument is a node, SELF, SOURCE or TARGET.
  std::string_view since = "cloudify_dsl_1_0";

  /// As a template spells it.
  [[nodiscard]] std::string_view shown_name() const { return name.substr(name.find('.') + 1); }
};

/// Cloudify's. find_function also knows TOSCA's.
[[nodiscard]] const std::vector<Function>& all_functions();
[[nodiscard]] const Function* find_function(std::string_view name);

/// The first fault in `arguments`, with a path into them. With `calls_pass`, a call stands for a
/// value that is not known yet. The message shows no argument that could be a secret.
[[nodiscard]] std::optional<Problem> check_arguments(const Function& function,
                                                     const Value& arguments, bool calls_pass);

}  // namespace tutti
