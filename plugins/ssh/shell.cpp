#include "plugins/ssh/shell.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/ssh/shell_text.hpp"

namespace tutti::ssh {
namespace {

/// The password is the next line of input. It goes to sudo if that asks for one, and never to `sh`.
std::string through_sudo(std::string_view arguments, const Sudo& sudo) {
  if (sudo.password.empty()) return fmt::format("exec sudo -n sh {}", arguments);
  return fmt::format(
      "if sudo -n sh -c : 2>/dev/null; then read -r _; exec sudo -n sh {0}; "
      "else exec sudo -S -p '' sh {0}; fi",
      arguments);
}

}  // namespace

std::string start_shell(std::string_view arguments, const std::optional<Sudo>& sudo) {
  const std::string command =
      sudo ? through_sudo(arguments, *sudo) : fmt::format("exec sh {}", arguments);
  // sshd makes a group for each session, but a ForceCommand may be its leader.
  std::string text = fmt::format("kill -0 -$$ 2>/dev/null || exec setsid sh -c {}; {}\n",
                                 shell_word(command), command);
  if (sudo && !sudo->password.empty()) {
    if (contains(sudo->password, "\n")) throw invalid("the password for sudo holds a line break");
    text += sudo->password + '\n';
  }
  return text;
}

void check_not_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw unavailable("stopped while waiting for the host");
}

void keep_tail(std::string& received) {
  constexpr std::size_t tail_size = 8192;
  if (received.size() > tail_size) received.erase(0, received.size() - tail_size);
}

}  // namespace tutti::ssh
