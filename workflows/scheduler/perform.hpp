#pragma once

#include <functional>

#include "workflows/scheduler/attempt.hpp"
#include "workflows/scheduler/named_locks.hpp"
#include "workflows/scheduler/surroundings.hpp"

namespace tutti {

/// Takes an attempt's events and log lines as they are written, with secrets masked.
using EventSink = std::function<void(Event)>;

/// A worker's job: gives the executor its context and runs it. Whatever is thrown becomes a
/// failure.
[[nodiscard]] AttemptReport perform(const Attempt& attempt, const Surroundings& surroundings,
                                    NamedLocks& locks, const EventSink& sink);

}  // namespace tutti
