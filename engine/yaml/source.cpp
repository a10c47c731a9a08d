#include "engine/yaml/source.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "core/utf8.hpp"

namespace tutti::yaml {
namespace {

using namespace std::string_view_literals;

constexpr auto utf8_mark = "\xEF\xBB\xBF"sv;
constexpr auto save_as_utf8 = "save the file as UTF-8";

/// Stands for a unit that is no character, so that it is reported with its position.
constexpr char broken_unit = '\xFF';

bool is_utf32(std::string_view bytes) {
  if (bytes.size() < 4) return false;
  return bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv) ||
         (bytes[0] != '\0' && bytes.substr(1, 3) == "\0\0\0"sv) ||
         (bytes.starts_with("\0\0\0"sv) && bytes[3] != '\0');
}

/// The kinds of archive that are not unpacked, and so arrive here as if they were text.
std::string_view foreign_archive(std::string_view bytes) {
  if (bytes.starts_with("\xFD\x37zXZ")) return "xz";
  if (bytes.starts_with("\x28\xB5\x2F\xFD")) return "zstd";
  if (bytes.starts_with("7z\xBC\xAF")) return "7z";
  return bytes.starts_with("Rar!\x1A") ? "RAR" : "";
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](std::size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return 0;
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const char32_t unit = unit_at(at);
    if ((unit & 0xF800) != 0xD800) {
      append_utf8(text, unit);
    } else if (unit < 0xDC00 && (unit_at(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      append_utf8(text, 0x10000 + ((unit & 0x3FF) << 10 | (unit_at(at) & 0x3FF)));
    } else {
      text += broken_unit;
    }
  }
  if (bytes.size() % 2 != 0) text += broken_unit;
  return text;
}

/// Without a byte-order mark, UTF-16 shows by the zero half of a first character that is ASCII.
std::string to_utf8(std::string_view bytes) {
  if (bytes.size() >= 2) {
    if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return from_utf16(bytes, true);
    if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return from_utf16(bytes, false);
  }
  return std::string{bytes};
}

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r') {
      text[kept++] = text[at];
    } else if (text[at + 1] != '\n') {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
}

constexpr auto is_printable = [] {
  std::array<bool, 256> table{};
  std::fill(table.begin() + ' ', table.begin() + 0x7F, true);
  table['\t'] = table['\n'] = true;
  return table;
}();

/// The offset of the next byte that is neither printable ASCII nor white space, or the end.
std::size_t skip_printable(std::string_view text, std::size_t offset) {
  const auto* found = std::find_if(text.begin() + offset, text.end(),
                                   [](unsigned char byte) { return !is_printable[byte]; });
  return static_cast<std::size_t>(found - text.begin());
}

}  // namespace

Source::Source(std::string name, std::string_view bytes) : name_{std::move(name)} {
  if (bytes.size() > max_file_size) {
    reject(0, fmt::format("the file is larger than the limit of {} MiB", max_file_size >> 20));
  }
  if (const std::string_view format = foreign_archive(bytes); !format.empty()) {
    reject(0, fmt::format("the file is not YAML, but is compressed with {}", format),
           "a blueprint's archive can be a zip, tar, tar.gz or tar.bz2");
  }
  if (is_utf32(bytes)) reject(0, "the file's encoding is UTF-32", save_as_utf8);
  text_ = to_utf8(bytes);
  std::size_t marks = 0;  // Some tools add one to a file that has one.
  while (text().substr(marks).starts_with(utf8_mark)) marks += utf8_mark.size();
  text_.erase(0, marks);
  unify_line_ends(text_);
  if (!text_.ends_with('\n')) text_ += '\n';
  for (auto end = text_.find('\n'); end + 1 < text_.size(); end = text_.find('\n', end + 1)) {
    line_starts_.push_back(static_cast<std::uint32_t>(end + 1));
  }
  check_characters();
}

void Source::check_characters() const {
  for (std::size_t at = skip_printable(text_, 0); at < text_.size();
       at = skip_printable(text_, at)) {
    const auto byte = static_cast<unsigned char>(text_[at]);
    if (byte < 0x80) {
      reject(
          at, fmt::format("YAML does not allow the control character 0x{:02X}", byte),
          fmt::format("if this is a text file, write it as \"\\x{:02X}\" in double quotes", byte));
    }
    std::string_view rest = text().substr(at);
    take_code_point(rest);
    const std::size_t next = text_.size() - rest.size();
    if (next == at + 1) {
      reject(at,
             fmt::format(
                 "the file's encoding is neither UTF-8 nor UTF-16: byte 0x{:02X} is no character",
                 byte),
             fmt::format("{}; it may be in Latin-1 or a Windows code page", save_as_utf8));
    }
    at = next;
  }
}

std::size_t Source::line_index(std::size_t offset) const {
  const auto next = std::upper_bound(line_starts_.begin(), line_starts_.end(), offset);
  return static_cast<std::size_t>(next - line_starts_.begin()) - 1;
}

std::string_view Source::line_at(std::size_t offset) const {
  const std::string_view rest = text().substr(line_starts_[line_index(offset)]);
  return rest.substr(0, rest.find('\n'));
}

SourceSpan Source::span(std::size_t offset, std::size_t length) const {
  const std::size_t index = line_index(offset);
  return span_in_line(name_, static_cast<int>(index + 1), line_at(offset),
                      offset - line_starts_[index], length);
}

void Source::reject(std::size_t offset, std::string message, std::string hint) const {
  throw Rejection{
      {{.where = span(offset), .message = std::move(message), .hint = std::move(hint)}}};
}

}  // namespace tutti::yaml
