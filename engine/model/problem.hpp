#pragma once

#include <string>
#include <vector>

#include "core/value.hpp"
#include "engine/model/diagnostic.hpp"

namespace tutti {

/// A fault in a Value. Whoever knows where the value was written turns the path into a position.
struct Problem {
  /// Map keys (strings) and list positions (integers), from the top of the value to the fault.
  List path;
  std::string message;
  std::string hint;
  Severity severity = Severity::error;
};

using Problems = std::vector<Problem>;

}  // namespace tutti
