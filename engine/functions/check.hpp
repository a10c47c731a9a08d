#pragma once

#include <memory>
#include <string>

#include "core/value.hpp"
#include "engine/functions/call.hpp"
#include "engine/model/plan.hpp"
#include "engine/model/problem.hpp"

namespace tutti {

/// Where in a blueprint a value stands, which decides what its calls may refer to.
struct Place {
  enum class Kind {
    property,      ///< One of a node's properties. SELF is `node`.
    node,          ///< An input of a node's operation, or its instance count. SELF is `node`.
    relationship,  ///< An input of a relationship's operation. SOURCE is `node`.
    label,         ///< Needed before there are instances, so no attribute can be read.
    input,         ///< An input's default. It may never be used, so its faults are warnings.
    elsewhere,     ///< An output, a capability, a group's count, a tag, a setting.
  };

  Kind kind = Kind::elsewhere;
  std::string node;
  std::string target;    ///< TARGET, in a relationship.
  std::string property;  ///< The property's name, so that a cycle through it is reported here.
};

/// Finds what is wrong with a blueprint's function calls before any input is known: their
/// arguments, their version gates (by `plan.dialect`), what they name, and cycles among properties.
class CallChecker {
 public:
  /// `plan` must outlive the checker. `incomplete_nodes` are those that an earlier error left out
  /// of the plan, or left with only some of their properties: nothing is said about their use.
  explicit CallChecker(const Plan& plan, const Strings& incomplete_nodes = {});
  ~CallChecker();

  /// A cycle is a warning, since Cloudify accepts the blueprint and refuses only its deployment.
  [[nodiscard]] Problems check(const Value& value, const Place& place);

  /// The inputs that nothing in the plan refers to. None, if some input's name is computed.
  [[nodiscard]] Strings unused_inputs() const;

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

}  // namespace tutti
