#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/ssh/shell.hpp"

namespace tutti::ssh {

/// Gives content piece by piece, then nothing.
using NextPiece = std::function<std::string()>;

/// `content` must outlive the result.
[[nodiscard]] NextPiece pieces_of(std::string_view content);
[[nodiscard]] NextPiece pieces_of_file(const Path& file);

/// Writes a file of any size on the host of `shell`, which is fresh from OpenShell. `meanwhile` is
/// called several times a second, and may throw. Throws Error unless the whole file was written.
void upload_file(Subprocess shell, const std::optional<Sudo>& sudo, const Path& target,
                 const NextPiece& next_piece, const std::function<void()>& meanwhile);

}  // namespace tutti::ssh
