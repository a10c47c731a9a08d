#include "api/auth/throttle.hpp"

#include "tests/support/catch.hpp"

namespace tutti::api {

using namespace std::chrono_literals;

TEST_CASE("each wrong password after the fourth doubles the wait, at that address only") {
  Throttle throttle;
  Time now{1000h};
  std::vector<std::int64_t> waits;
  for (int guess = 0; guess < 15; ++guess) {
    throttle.note_failure("ann", "192.0.2.1", std::to_string(guess), now);
    const Duration wait = throttle.wait("ann", "192.0.2.1", now);
    waits.push_back(wait / 1s);
    CHECK(throttle.is_locked("ann", now) == (wait > 0s));
    CHECK(throttle.wait("ann", "192.0.2.2", now) == 0s);
    CHECK(throttle.wait("bob", "192.0.2.1", now) == 0s);
    now += wait;
  }
  CHECK(waits == std::vector<std::int64_t>{0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 256, 256});

  now += 16min;
  throttle.note_failure("ann", "192.0.2.1", "much later", now);
  CHECK(throttle.wait("ann", "192.0.2.1", now) == 0s);
}

}  // namespace tutti::api
