#include "plugins/ssh/frames.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::ssh {
namespace {

constexpr std::size_t max_frame_size = 8192;

}  // namespace

std::vector<FrameReader::Piece> FrameReader::take(std::string& received) const {
  std::vector<Piece> pieces;
  std::size_t taken = 0;
  const auto take_output = [&](std::size_t end) {
    if (end > taken) pieces.push_back({false, received.substr(taken, end - taken)});
    taken = end;
  };

  std::size_t start = 0;
  while ((start = received.find(opening_[0], start)) != std::string::npos) {
    const std::string_view candidate = std::string_view{received}.substr(start, max_frame_size);
    if (opening_.starts_with(candidate.substr(0, opening_.size()))) {
      const std::size_t end = candidate.find('\n');
      if (end != std::string_view::npos) {
        take_output(start);
        pieces.push_back({true, std::string{candidate.substr(0, end).substr(opening_.size())}});
        taken = start += end + 1;
        continue;
      }
      if (candidate.size() < max_frame_size) break;
    }
    ++start;
  }
  take_output(std::min(start, received.size()));
  received.erase(0, taken);
  return pieces;
}

Strings decode_arguments(std::string_view hexadecimal) {
  Strings arguments;
  std::string argument;
  while (!(hexadecimal = trim(hexadecimal)).empty()) {
    const std::string_view digits = hexadecimal.substr(0, 2);
    unsigned byte = 0;
    if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr != digits.end()) {
      throw unavailable("a ctx call arrived garbled");
    }
    hexadecimal.remove_prefix(digits.size());
    if (byte != 0) {
      argument += static_cast<char>(byte);
    } else {
      arguments.push_back(std::exchange(argument, {}));
    }
  }
  return arguments;
}

}  // namespace tutti::ssh
