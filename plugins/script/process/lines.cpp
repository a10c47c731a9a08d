#include "plugins/script/process/lines.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti {
namespace {

constexpr std::size_t tail_size = 4096;
constexpr std::size_t tail_lines = 10;

std::string_view without_carriage_return(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace

void OutputLines::feed(Stream stream, std::string_view bytes) {
  Pending& line = pending(stream);
  while (!bytes.empty() && !past_limits()) {
    const std::string_view piece = bytes.substr(0, bytes.find('\n'));
    const std::size_t kept = std::min(piece.size(), max_line_size - line.text.size());
    line.text += piece.substr(0, kept);
    line.dropped += piece.size() - kept;
    if (piece.size() == bytes.size()) return;
    bytes.remove_prefix(piece.size() + 1);
    end_line(stream);
  }
  if (bytes.empty()) return;

  if (!std::exchange(overflowed_, true)) {
    sink_(stream,
          fmt::format("[more than {} lines or {} MiB of output: only its last lines follow]",
                      max_output_lines, max_output_size >> 20));
    for (Pending& held : pending_) {
      if (held.dropped > 0) held.text.clear();
    }
  }
  line.text += bytes;
  keep_only_the_latest(stream);
}

void OutputLines::finish() {
  for (const Stream stream : {Stream::out, Stream::err}) {
    if (overflowed_) {
      give_last_lines(stream);
    } else if (!pending(stream).text.empty()) {
      end_line(stream);
    }
  }
}

bool OutputLines::past_limits() const {
  return lines_ >= max_output_lines || size_ >= max_output_size;
}

void OutputLines::end_line(Stream stream) {
  Pending line = std::exchange(pending(stream), {});
  ++lines_;
  if (line.dropped > 0) {
    line.text = fmt::format("[a line of {} bytes is left out]", line.text.size() + line.dropped);
  }
  size_ += line.text.size();
  sink_(stream, without_carriage_return(line.text));
}

void OutputLines::keep_only_the_latest(Stream stream) {
  Pending& latest = pending(stream);
  const std::size_t excess = latest.text.size() - std::min(latest.text.size(), tail_size);
  latest.text.erase(0, excess);
  latest.dropped += excess;
}

void OutputLines::give_last_lines(Stream stream) {
  const Pending latest = std::exchange(pending(stream), {});
  Strings lines = split(latest.text, "\n");
  if (lines.back().empty()) lines.pop_back();
  const std::size_t first_whole = latest.dropped > 0 ? 1 : 0;
  const std::size_t first_wanted = lines.size() - std::min(lines.size(), tail_lines);
  for (std::size_t index = std::max(first_whole, first_wanted); index < lines.size(); ++index) {
    sink_(stream, without_carriage_return(lines[index]));
  }
}

}  // namespace tutti
