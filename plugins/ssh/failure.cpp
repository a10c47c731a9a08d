#include "plugins/ssh/failure.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/utf8.hpp"
#include "plugins/ssh/login.hpp"

namespace tutti::ssh {
namespace {

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(), [&](auto part) { return contains(text, part); });
}

/// A PEM key says so. An OpenSSH key names its cipher first, and this is how "none" is encoded.
bool is_locked(std::string_view key) {
  return contains(key, "ENCRYPTED") || (contains(key, "OPENSSH PRIVATE KEY") &&
                                        !contains(key, "b3BlbnNzaC1rZXktdjEAAAAABG5vbmU"));
}

/// The target, or the bastion on the way to it, whose key was refused.
const Target& refused_hop(const Target& target, std::string_view errors) {
  const bool is_named = contains(errors, fmt::format(" for {} ", host_key_alias(target)));
  return is_named || !target.bastion ? target : refused_hop(*target.bastion, errors);
}

std::string changed_key(const Target& hop) {
  if (!hop.host_key.empty()) {
    return fmt::format("the host key of {} is not the one that 'host_key' gives", hop.endpoint());
  }
  return fmt::format(
      "the host key of {0} has changed, so nothing was sent to it: someone may be in between. If "
      "the host was rebuilt, run: tutti hosts forget {0}",
      hop.endpoint());
}

}  // namespace

Diagnosis diagnose(const Target& target, std::string_view errors) {
  using enum Diagnosis::Kind;
  if (contains(errors, "Host key verification failed")) {
    return {fatal, changed_key(refused_hop(target, errors))};
  }
  const auto cannot = [&](std::string_view action) {
    const std::string cause = last_words(errors);
    return fmt::format("cannot {} {}: {}", action, target.description(),
                       cause.empty() ? "the session ended at once" : cause);
  };
  if (contains(errors, "Load key \"")) return {fatal, cannot("use the private key for")};
  if (contains(errors, "Permission denied (")) {
    // `ssh` passes over a key that it cannot unlock, and does not say so.
    return {recoverable, cannot("log in to") +
                             (is_locked(target.key) ? " Check the key's 'passphrase' too." : "")};
  }
  if (contains(errors, "administratively prohibited")) return {recoverable, cannot("reach")};
  if (contains_any(errors, {"Connection refused", "Connection reset", "Connection closed",
                            "closed by remote host", "timed out", "not responding", "Broken pipe",
                            "No route to host", "is unreachable", "System is booting up"})) {
    return {not_up, cannot("reach")};
  }
  return {recoverable, cannot("start a shell on")};
}

std::string last_words(std::string_view errors) {
  constexpr std::size_t max_lines = 3;
  constexpr std::size_t max_size = 1000;
  Strings lines;
  for (const std::string& line : split(errors, "\n")) {
    // A long line is left out and not cut: half a secret would not be masked.
    if (trim(line).empty() || line.size() > max_size) continue;
    if (contains_any(line, {"Permanently added", "UNKNOWN port"})) continue;
    if (lines.size() == max_lines) lines.erase(lines.begin());
    lines.push_back(to_printable_utf8(trim(line)));
  }
  return join(lines, "; ");
}

}  // namespace tutti::ssh
