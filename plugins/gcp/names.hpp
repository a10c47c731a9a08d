#pragma once

#include <string>
#include <string_view>

// A "path" names a resource from its project on: "projects/shop/global/networks/default".

namespace tutti::gcp {

/// `name` as Google wants it: up to 63 lower-case letters, digits and inner hyphens, beginning with
/// a letter. A long one keeps its end, where instance ids differ.
[[nodiscard]] std::string normal_name(std::string_view name);

/// The path that `reference` means. That may be a URL of any host and API version, a path with or
/// without its project, or a name in the project's global `collection`.
[[nodiscard]] std::string path_of(std::string_view reference, std::string_view project,
                                  std::string_view collection);

/// What follows the project in a URL or path. Links are compared by this, since Google's name
/// another host, and give the project's id where we may have its number.
[[nodiscard]] std::string_view within_project(std::string_view link);

[[nodiscard]] std::string_view last_part(std::string_view link);

}  // namespace tutti::gcp
