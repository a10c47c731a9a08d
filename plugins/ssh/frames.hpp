#pragma once

#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti::ssh {

/// Takes the frames of host/supervisor.sh out of a stream of a script's output. A frame is the byte
/// 036, the attempt's mark, some text and a newline; it may come in the middle of a line.
class FrameReader {
 public:
  struct Piece {
    bool is_frame = false;
    std::string text;
  };

  explicit FrameReader(std::string_view mark) : opening_{'\036' + std::string{mark}} {}

  /// Takes from `received` all that cannot be the start of an unfinished frame.
  [[nodiscard]] std::vector<Piece> take(std::string& received) const;

 private:
  std::string opening_;
};

/// The arguments of a `ctx` call, from what `od -tx1` made of them. Throws Error for other text.
[[nodiscard]] Strings decode_arguments(std::string_view hexadecimal);

}  // namespace tutti::ssh
