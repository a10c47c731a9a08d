#include "plugins/ssh/frames.hpp"

#include "tests/support/catch.hpp"

namespace tutti::ssh {

TEST_CASE("frames are found however the stream is cut") {
  const std::string stream = "a\036MARKexit 1\nb\036MAR\036\036MARKcall 2\n\036other\nc";
  for (std::size_t step = 1; step <= stream.size(); ++step) {
    std::string received;
    std::string seen;
    for (std::size_t start = 0; start < stream.size(); start += step) {
      received += stream.substr(start, step);
      for (const FrameReader::Piece& piece : FrameReader{"MARK"}.take(received)) {
        seen += piece.is_frame ? "<" + piece.text + ">" : piece.text;
      }
    }
    REQUIRE(seen == "a<exit 1>b\036MAR\036<call 2>\036other\nc");
  }
}

TEST_CASE("a frame that never ends is output") {
  std::string received = "\036MARK" + std::string(10'000, 'x');
  CHECK_FALSE(FrameReader{"MARK"}.take(received).at(0).is_frame);
  CHECK(received.empty());
}

TEST_CASE("arguments are read from any spacing of their bytes") {
  CHECK(decode_arguments(" 61 ff00  00   0a 00 ") == Strings{"a\xff", "", "\n"});
  CHECK_THROWS_WITH(decode_arguments("61 *"), mentions("garbled"));
}

}  // namespace tutti::ssh
