#include "cli/terminal/output.hpp"

#include <array>
#include <cerrno>

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <fmt/format.h>

#include "cli/environment.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace tutti::cli {
namespace {

std::string_view code_of(Style style) {
  return std::array{"0", "1", "2", "31", "32", "33", "36"}.at(static_cast<std::size_t>(style));
}

/// JSON leaves the controls from U+0080 to U+009F unescaped, and some terminals obey them.
bool has_high_controls(std::string_view json) {
  for (auto at = json.find('\xC2'); at != std::string_view::npos; at = json.find('\xC2', at + 1)) {
    if (static_cast<unsigned char>(json[at + 1]) <= 0x9F) return true;
  }
  return false;
}

}  // namespace

Output::Output(int descriptor)
    : descriptor_{descriptor},
      terminal_{::isatty(descriptor) == 1 && environment("TERM") != "dumb"},
      colour_{terminal_ && environment("NO_COLOR").empty()} {}

Output::Size Output::size() const {
  winsize window{};
  if (::ioctl(descriptor_, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row == 0) {
    return {};
  }
  return {window.ws_col, window.ws_row};
}

void Output::print(std::string_view line) {
  write(harmless(line) + '\n');
}

void Output::print(const Lines& lines) {
  write(render(lines));
}

void Output::print_json(const Value& value) {
  const std::string json = to_json(value, JsonStyle::indented);
  write((has_high_controls(json) ? to_json(value, JsonStyle::python) : json) + '\n');
}

std::string Output::render(const Lines& lines) const {
  std::string bytes;
  for (const Line& line : lines) {
    for (const auto& [text, style] : line) {
      const bool styled = colour_ && style != Style::plain && !text.empty();
      bytes += styled ? fmt::format("\x1b[{}m{}\x1b[0m", code_of(style), harmless(text))
                      : harmless(text);
    }
    bytes += '\n';
  }
  return bytes;
}

void Output::write(std::string_view bytes) {
  while (!bytes.empty() && failure_ == 0) {
    if (const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size()); written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd room{.fd = descriptor_, .events = POLLOUT};
      ::poll(&room, 1, -1);
    } else if (errno != EINTR) {
      failure_ = errno;
    }
  }
}

Output& out() {
  static Output output{STDOUT_FILENO};
  return output;
}

Output& err() {
  static Output output{STDERR_FILENO};
  return output;
}

void print_result(bool json, const Value& data, const Lines& text) {
  if (json) return out().print_json(data);
  out().print(text);
}

void print_result(bool json, const Value& data, std::string_view text) {
  print_result(json, data, Lines{{{std::string{text}}}});
}

void print_error(std::string_view message) {
  err().print(Lines{{{"error: ", Style::red}, {std::string{trim(message)}}}});
}

void print_warning(std::string_view message) {
  err().print(Lines{{{"warning: ", Style::yellow}, {std::string{trim(message)}}}});
}

}  // namespace tutti::cli
