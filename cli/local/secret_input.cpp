#include "cli/local/secret_input.hpp"

#include <cstdio>

#include <unistd.h>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti::cli {

std::string read_secret(const char* prompt) {
  if (::isatty(STDIN_FILENO) == 1) {
    const char* typed = ::getpass(prompt);
    if (typed == nullptr) throw system_failure("read the secret");
    return typed;
  }
  // Not /dev/stdin, which cannot be opened when it is a socket or another user's pipe.
  std::string value(max_secret_size + 1, '\0');
  value.resize(std::fread(value.data(), 1, value.size(), stdin));
  if (value.size() > max_secret_size) {
    throw invalid(fmt::format("the secret is larger than the limit of {} bytes", max_secret_size));
  }
  // `echo` ends a password with a line feed that is no part of it. A key's last one is.
  if (!value.empty() && value.find('\n') == value.size() - 1) {
    value.resize(value.size() - (value.ends_with("\r\n") ? 2 : 1));
  }
  return value;
}

}  // namespace tutti::cli
