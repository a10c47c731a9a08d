#pragma once

#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti::ssh {

/// One word of a POSIX shell that means exactly `text`, which must hold no NUL.
[[nodiscard]] std::string shell_word(std::string_view text);
[[nodiscard]] std::string shell_words(const Strings& words);

/// One word, of printable ASCII alone, that makes `printf` write exactly `bytes`.
[[nodiscard]] std::string printf_word(std::string_view bytes);

/// Whether a shell can have a variable of this name.
[[nodiscard]] bool is_shell_name(std::string_view name);

}  // namespace tutti::ssh
