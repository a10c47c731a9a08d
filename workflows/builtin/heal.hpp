#pragma once

#include "workflows/builtin/phases.hpp"
#include "workflows/builtin/progress.hpp"
#include "workflows/graph/build_graph.hpp"

// The part of `heal` that an update shares. Both keep what is beyond repair in the note
// "reinstall".

namespace tutti {

/// Adds to that note.
void mark_for_reinstall(Progress& progress, const InstanceIds& ids);

/// Sorts the unhealthy into those to heal in place and, with their contents, those to reinstall.
void triage(Progress& progress, const InstanceIds& unhealthy);

/// Runs the heal operations that `prepare` called for through triage, and marks those that fail.
[[nodiscard]] Phase heal_in_place(void (*prepare)(Progress&));

}  // namespace tutti
