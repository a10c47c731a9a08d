#pragma once

#include "workflows/builtin/phases.hpp"

// The first half of an update, which takes nothing down. Given the notes "target" (the new plan),
// "old_blueprint" and "new_blueprint", it leaves these:
//   layout         the instances that the new plan calls for
//   removed        instances that have no place in it
//   reinstall      instances found to need it
//   forced         instances to reinstall in spite of skip_reinstall
//   in_place       instances to update, unless they are among the above
//   cut_links      links that go, or must be established anew
//   changed_links  links to update

namespace tutti {

struct UpdateFlags {
  bool skip_install;
  bool skip_uninstall;
  bool skip_reinstall;
  bool skip_drift_check;
  bool skip_heal;
  bool force_reinstall;
  bool install_first;
  bool ignore_failure;
};

[[nodiscard]] UpdateFlags update_flags(const Progress& progress);

[[nodiscard]] Phases phases_that_decide();

/// Has the change take scripts and resources from the blueprint that a note names, if it names one.
void use_blueprint(TopologyChange& change, const Value& note);

}  // namespace tutti
