#pragma once

#include <string>
#include <vector>

#include "core/ordered_map.hpp"
#include "core/value.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// One line of a lifecycle: an operation and the states around it, or a state alone.
struct LifecycleStep {
  enum class On {
    node,
    host,
    links,
    links_in_reverse,
    relationships,  ///< Once for each, on its first link.
    incoming,       ///< Once for each relationship that leads here, on its first link.
  };

  std::string operation;  ///< Its full name.
  On on = On::node;

  // Where there is an operation but no implementation, these are not set either.
  std::string state_before;
  std::string state_after;

  bool until_truthy = false;

  /// An instance that is in one of these states when its graph is built has the step behind it.
  Strings skipped_in;
};

using LifecycleSteps = std::vector<LifecycleStep>;

/// Operations that put a running instance right, and so spare it a reinstall.
struct Remedy {
  Strings operations;
  Strings essential;  ///< A node that has none of these offers no such remedy.

  [[nodiscard]] bool is_offered_by(const Node& node) const;
};

/// What a dialect does to an instance, and in which order. Names of operations are full ones.
struct Lifecycle {
  LifecycleSteps install;
  LifecycleSteps uninstall;
  LifecycleSteps discard;               ///< An uninstall that stops only what got to its start.
  OrderedMap<LifecycleSteps> rollback;  ///< By the state that it undoes.

  Remedy heal;
  Remedy update;
  std::string check_status;
  std::string check_drift;

  // Of relationships.
  Strings establish;
  Strings unlink;
  std::string update_link;
  std::string check_link_drift;

  /// The interface of an operation that is named without one, with its final dot.
  std::string prefix;
};

[[nodiscard]] const Lifecycle& lifecycle_of(const Plan& plan);

[[nodiscard]] bool is_started(const Instance& instance);

/// Whether anything of the instance may exist.
[[nodiscard]] bool is_present(const Instance& instance);

}  // namespace tutti
