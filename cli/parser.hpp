#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

// The command line as data. Only parser.cpp knows the library that reads it, which is slow to
// compile.

namespace tutti::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_wrong_call = 2;

/// Arguments that make no sense, found after they were parsed.
class WrongCall : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Option {
  using Target =
      std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*,
                   std::optional<int>*, std::optional<double>*>;

  std::string names;  ///< "-d,--deployment", or "PATH" for a positional argument.
  std::string value;  ///< What the help calls its value.
  Target target;
  std::string help;
  bool required = false;
  int minimum = 0;       ///< For a number.
  std::string excludes;  ///< An earlier option that cannot be given with this one.
};

/// Options that the help lists under one heading.
struct OptionGroup {
  std::string heading;
  std::vector<Option> options;
};

struct Command {
  std::string name;
  std::string summary;
  std::function<int()> run;  ///< Gives the exit status. Empty when there are subcommands.
  std::vector<OptionGroup> groups;
  std::vector<Command> subcommands;
};

/// Gives an option that is no flag its value; a list takes all `texts`, and any other the last.
/// Throws WrongCall.
void store(const Option& option, const std::vector<std::string>& texts);

/// Fills the options' targets, and gives what to run. For `--help`, `--version` and a wrong call,
/// that prints the answer.
[[nodiscard]] std::function<int()> parse_command_line(const Command& program, int argc,
                                                      const char* const* argv);

}  // namespace tutti::cli
