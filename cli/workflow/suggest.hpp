#pragma once

#include <string>
#include <string_view>

#include "cli/arguments.hpp"
#include "cli/client/client.hpp"

namespace tutti::cli {

/// `text` as one word for a shell.
[[nodiscard]] std::string shell_word(std::string_view text);

/// "tutti COMMAND -d NAME", with the options that lead to the same store, ready to be pasted.
[[nodiscard]] std::string suggest(const Arguments& arguments, std::string_view command);

/// The command that resumes this very execution. It has the id where `resume` would choose another.
[[nodiscard]] std::string suggest_resume(Client& client, const Arguments& arguments,
                                         const Value& execution);

}  // namespace tutti::cli
