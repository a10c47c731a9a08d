#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "plugins/ssh/subprocess.hpp"

namespace tutti::ssh {

/// The only command line that a host ever sees. All else comes on standard input, where `ps` does
/// not show it and the user's login shell, which may be csh or fish, does not parse it.
inline constexpr std::string_view entry_command =
    R"(exec sh -c 'IFS= read -r line && eval "$line"')";

/// Starts entry_command on a host.
using OpenShell = std::function<Subprocess()>;

/// How long a wait goes on before it looks at its stop token and its clocks.
inline constexpr Duration wait_slice{100};

/// How long a host may take to answer when it has next to nothing to do.
inline constexpr std::chrono::minutes answer_timeout{2};

struct Sudo {
  std::string password;  ///< May be empty.
};

/// What to send to entry_command so that `sh ARGUMENTS` runs in its place, as the leader of a
/// process group or, with `sudo`, as root in the group that sudo leads. `arguments` is one line of
/// shell text, in which $$ is the group's number.
[[nodiscard]] std::string start_shell(std::string_view arguments, const std::optional<Sudo>& sudo);

/// Throws Error if a stop was requested.
void check_not_stopped(const std::stop_token& stop);

/// Drops all but the end of what a shell has written, when only that is of use.
void keep_tail(std::string& received);

}  // namespace tutti::ssh
