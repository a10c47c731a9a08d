#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/value.hpp"
#include "engine/model/diagnostic.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

struct BindOptions {
  /// Leaves every function for run time.
  bool runtime_only_evaluation = false;

  /// Without it, secrets are not looked up.
  std::function<bool(const std::string& name)> secret_exists;

  /// Whether the manager has the object (a deployment, a secret...) that an input of such a type
  /// names, and that object meets the input's constraints. Without it, any name is accepted.
  std::function<bool(const Parameter& input, const Value& name)> object_exists;
};

/// Checks the inputs, fills in defaults and evaluates the functions that need nothing else. Throws
/// Rejection with every problem, under the REST error code of the first.
[[nodiscard]] Plan bind_inputs(Plan plan, const Map& inputs, const BindOptions& options = {});

/// The problems with the inputs that are given; one that is missing is none.
[[nodiscard]] Diagnostics check_inputs(const Plan& plan, const Map& inputs);

/// A workflow's parameters with their defaults filled in. Throws Rejection for one that is missing,
/// of the wrong type or, unless `allow_custom`, undeclared.
[[nodiscard]] Map bind_parameters(const Plan& plan, const Workflow& workflow, const Map& given,
                                  bool allow_custom);

/// The value meant by `name=text` on a command line, where `type` is the one declared for it, if
/// any: "8080" is a number for an integer and text for a string. A space and the type of its
/// items may follow "list".
[[nodiscard]] Value value_from_text(std::string_view text, std::string_view type);

}  // namespace tutti
