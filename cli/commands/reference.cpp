// The manual page and the shells' completions, made from the table of commands.

#include <fmt/format.h>

#include "cli/commands/operate.hpp"
#include "cli/program.hpp"
#include "cli/terminal/output.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "embedded/completion_bash.hpp"
#include "embedded/completion_zsh.hpp"
#include "embedded/manual_page.hpp"

namespace tutti::cli {
namespace {

using Describe = std::string (*)(const std::string& path, const Command& command);

/// What `describe` says of a command, such as "tutti users", and of all below it.
std::string describe_all(const std::string& path, const Command& command, Describe describe) {
  std::string text = describe(path, command);
  for (const Command& below : command.subcommands)
    text += describe_all(path + " " + below.name, below, describe);
  return text;
}

int print(std::string_view frame, Describe describe) {
  Arguments unused;
  const Command tutti = program(unused);
  out().write(replace_all(replace_all(frame, "@VERSION@", version()), "@COMMANDS@\n",
                          describe_all(tutti.name, tutti, describe)));
  return exit_success;
}

bool is_positional(const Option& option) {
  return !option.names.starts_with('-');
}

/// A branch of a `case`, which bash and zsh read alike.
std::string completion_case(const std::string& path, const Command& command) {
  Strings commands;
  for (const Command& below : command.subcommands) commands.push_back(below.name);
  Strings options{"--help"};
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      if (!is_positional(option)) options.push_back(replace_all(option.names, ",", " "));
    }
  }
  return fmt::format("    '{}') verbs=({}) flags=({}) ;;\n", path, join(commands, " "),
                     join(options, " "));
}

std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "~", "\\(ti");
}

std::string manual_section(const std::string& path, const Command& command) {
  if (!command.run) return {};
  std::string synopsis = path;
  std::string options;
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      if (is_positional(option))
        synopsis += option.required ? " " + option.names : " [" + option.names + "]";
      options += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}{}.\n",
                             roff(replace_all(option.names, ",", ", ")), roff(option.value),
                             roff(option.help),
                             option.required && !is_positional(option) ? " (required)" : "");
    }
  }
  return fmt::format(".SS \"{}\"\n{}.\n{}", roff(synopsis), roff(command.summary), options);
}

}  // namespace

int print_completion(const Arguments& arguments) {
  if (arguments.name == "bash") return print(embedded::completion_bash(), completion_case);
  if (arguments.name == "zsh") return print(embedded::completion_zsh(), completion_case);
  throw WrongCall{
      fmt::format("there are completions for bash and zsh, not for '{}'", arguments.name)};
}

int print_manual(const Arguments& /*arguments*/) {
  return print(embedded::manual_page(), manual_section);
}

}  // namespace tutti::cli
