#include "api/http/multipart.hpp"

#include <string>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::http {
namespace {

constexpr auto npos = std::string_view::npos;

Error malformed(const std::string& cause) {
  return invalid("malformed multipart body: " + cause);
}

/// From a header such as `form-data; name="a"`; empty if it has no such parameter.
std::string_view parameter_of(std::string_view header, std::string_view wanted) {
  for (std::size_t at = header.find(';'); at != npos; at = header.find(';')) {
    header.remove_prefix(at + 1);
    const std::size_t equals = header.find_first_of("=;");
    if (equals == npos || header[equals] == ';') continue;
    const std::string name = ascii_lower(trim(header.substr(0, equals)));
    header = trim(header.substr(equals + 1));
    const bool quoted = header.starts_with('"');
    if (quoted) header.remove_prefix(1);
    const std::string_view value = header.substr(0, header.find(quoted ? '"' : ';'));
    if (name == wanted) return quoted ? value : trim(value);
    header.remove_prefix(value.size());
  }
  return {};
}

std::string name_of(std::string_view part_headers) {
  for (const std::string& line : split(part_headers, "\r\n")) {
    if (!ascii_lower(line).starts_with("content-disposition:")) continue;
    const std::string_view name = parameter_of(line, "name");
    if (!name.empty()) return std::string{name};
  }
  throw malformed("a part has no name in its Content-Disposition");
}

}  // namespace

OrderedMap<std::string_view> parse_multipart(std::string_view content_type, std::string_view body) {
  // The first is RFC 2046's limit. All three keep a crafted body from costing much.
  constexpr std::size_t max_boundary_size = 70;
  constexpr std::size_t max_headers_size = 8192;
  constexpr std::size_t max_parts = 64;

  const std::string boundary{parameter_of(content_type, "boundary")};
  if (boundary.empty() || boundary.size() > max_boundary_size) {
    throw malformed("Content-Type needs a boundary of 1 to 70 characters");
  }
  const std::string delimiter = "\r\n--" + boundary;
  const std::string_view opening = std::string_view{delimiter}.substr(2);
  const std::size_t start = body.find(opening);
  if (start == npos) throw malformed("its boundary does not occur in it");
  body.remove_prefix(start + opening.size());

  OrderedMap<std::string_view> parts;
  while (!body.starts_with("--")) {
    const std::size_t end = body.find(delimiter);
    if (end == npos) throw malformed("it ends before its closing boundary");
    const std::string_view part = body.substr(0, end);
    const std::size_t headers_end = part.substr(0, max_headers_size).find("\r\n\r\n");
    if (headers_end == npos) throw malformed("a part's headers do not end");
    const std::string name = name_of(part.substr(0, headers_end));
    if (parts.contains(name)) throw malformed("the part '" + name + "' is given twice");
    if (parts.size() == max_parts) throw malformed("it has more than 64 parts");
    parts.set(name, part.substr(headers_end + 4));
    body.remove_prefix(end + delimiter.size());
  }
  return parts;
}

}  // namespace tutti::http
