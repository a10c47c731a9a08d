#include "workflows/scheduler/masker.hpp"

#include "tests/support/catch.hpp"

using namespace tutti;

TEST_CASE("secrets that overlap are both masked whole") {
  Masker masker;
  masker.hide("abcdef");
  masker.hide("defghi");
  CHECK(masker.mask("<abcdefghi> abc") == "<****> abc");
}

TEST_CASE("the strings inside a JSON secret are masked on their own") {
  Masker masker;
  masker.hide(R"({"user": "me", "keys": ["hunter2"]})");
  CHECK(masker.mask("me: hunter2") == "me: ****");
}
