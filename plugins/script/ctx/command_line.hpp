#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tutti::ctx {

inline constexpr std::string_view usage =
    "usage: ctx [-j|--json-output] [-t|--timeout SECONDS] [--socket-url URL]\n"
    "           [--json-arg-prefix CHAR] [--] WORD...\n";

/// Read by the program for its own options, and by the session for the rest.
struct CommandLine {
  bool json_output = false;
  double timeout = 30;
  std::string socket_url;
  std::string json_prefix = "@";
  std::vector<std::string> words;

  bool wants_help = false;
  std::string error;  ///< What is wrong with the options, if anything.
};

/// Options may come anywhere before `--`. What has a space, or no letter after its dashes, is a
/// word.
[[nodiscard]] CommandLine read_command_line(const std::vector<std::string>& arguments);

/// `ctx --call` is how the Python package asks: a JSON list of words in, one JSON object out.
inline constexpr std::string_view call_option = "--call";

}  // namespace tutti::ctx
