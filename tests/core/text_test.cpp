#include "core/text.hpp"

#include "core/time.hpp"
#include "tests/support/catch.hpp"

using namespace tutti;

TEST_CASE("a slip is matched to the nearest name") {
  const Strings names{"cloudify.nodes.Compute", "port", "host"};
  CHECK(did_you_mean("prot", names) == "did you mean 'port'?");
  CHECK(did_you_mean("Compute", names) == "did you mean 'cloudify.nodes.Compute'?");
  CHECK(did_you_mean("volume", names).empty());
}

TEST_CASE("times are read in the forms that clients send") {
  CHECK(format_time(parse_time("2024-08-12T15:16:13.042Z").value()) == "2024-08-12T15:16:13.042Z");
  CHECK(format_time(parse_time("2024-08-12 15:16").value()) == "2024-08-12T15:16:00.000Z");
  CHECK_FALSE(parse_time("2024-08-12T15:16:13+02:00"));
  CHECK_FALSE(parse_time("yesterday"));
}

TEST_CASE("durations are rounded for reading") {
  CHECK(format_duration(Duration{250}) == "250 ms");
  CHECK(format_duration(Duration{3'560}) == "3.5 s");
  CHECK(format_duration(Duration{125'000}) == "2 min 5 s");
}
