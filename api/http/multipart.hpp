#pragma once

#include <string_view>

#include "core/ordered_map.hpp"

namespace tutti::http {

/// The parts of a multipart/form-data body by name, as views into it. `content_type` is the whole
/// header, with its boundary. Throws Error.
[[nodiscard]] OrderedMap<std::string_view> parse_multipart(std::string_view content_type,
                                                           std::string_view body);

}  // namespace tutti::http
