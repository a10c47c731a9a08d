#pragma once

#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti::ssh {

/// One word of a POSIX shell that means exactly `text`, which must hold no NUL.
[[nodiscard]] std::string shell_word(std::string_view text);
[[nodiscard]] std::string shell_words(const Strings& words);

/// Words of printable ASCII which, as formats of one `printf` after another, write exactly `bytes`.
/// There is at least one, and none is too long for a `printf` that is no built-in.
[[nodiscard]] Strings printf_words(std::string_view bytes);
/// Those calls as one command, on one line.
[[nodiscard]] std::string printf_command(std::string_view bytes);

/// Whether a shell can have a variable of this name.
[[nodiscard]] bool is_shell_name(std::string_view name);

}  // namespace tutti::ssh
