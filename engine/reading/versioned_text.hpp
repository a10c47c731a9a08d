#pragma once

#include <string>
#include <string_view>

namespace tutti::reading {

/// A bundled library as one version sees it: without the lines whose closing "# since 1_4" or
/// "# until 1_2" leaves that version out.
[[nodiscard]] std::string text_for_version(std::string_view text, int major, int minor);

}  // namespace tutti::reading
