#pragma once

#include <cstdlib>
#include <functional>

#include <rapidcheck.h>

#include "tests/support/catch.hpp"

namespace tutti::testing {

/// Runs with a fixed seed. Set RC_PARAMS, such as "seed=7 max_success=100000", to search further.
inline void check_property(const std::function<void()>& property) {
  ::setenv("RC_PARAMS", "seed=1 max_success=300", 0);
  CHECK(rc::check(property));
}

/// From 0 up to but not including `bound`, all equally likely from the first run on.
inline int below(std::size_t bound) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(bound)));
}

}  // namespace tutti::testing
