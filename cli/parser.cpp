#include "cli/parser.hpp"

#include <cmath>
#include <span>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

#include "cli/terminal/output.hpp"
#include "core/number.hpp"
#include "core/text.hpp"
#include "core/version.hpp"

namespace tutti::cli {
namespace {

template <typename Number>
Number read_number(const Option& option, const std::string& text) {
  const auto number = parse_number<Number>(text);
  if (number && std::isfinite(*number) && *number >= option.minimum) return *number;
  throw WrongCall{fmt::format("{} takes a {} of at least {}, not '{}'", option.names,
                              std::integral<Number> ? "whole number" : "number", option.minimum,
                              text)};
}

CLI::Option* add(CLI::App& app, const Option& option) {
  if (auto* const* flag = std::get_if<bool*>(&option.target)) {
    return app
        .add_flag_callback(
            option.names, [flag] { **flag = true; }, option.help)
        ->option_text(" ");  // In place of the list of what it excludes.
  }
  const CLI::callback_t keep = [&option](const CLI::results_t& texts) {
    store(option, texts);
    return true;
  };
  CLI::Option* added = app.add_option(option.names, keep, option.help);
  added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->required(option.required);
  if (option.value.empty()) return added;
  return added->option_text(option.value + (option.required ? " (required)" : ""));
}

const Command* find_subcommand(const Command& parent, std::string_view name) {
  for (const Command& command : parent.subcommands) {
    if (command.name == name) return &command;
  }
  return nullptr;
}

/// Declares one command alone, so that start-up does not grow with the number of commands.
void declare(CLI::App& app, const Command& command) {
  app.get_formatter()->column_width(36);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("REQUIRED", "(required)");
  app.set_help_flag("-h,--help", "Show this help");
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) {
      CLI::Option* added = add(app, option)->group(group.heading);
      if (!option.excludes.empty()) added->excludes(option.excludes);
    }
  }
  for (const Command& subcommand : command.subcommands) {
    app.add_subcommand(subcommand.name, subcommand.summary)->group("Commands");
  }
  if (!command.subcommands.empty()) app.require_subcommand(1);
}

std::string with_hint(const std::string& message, const std::string& hint) {
  return hint.empty() ? message : message + "; " + hint;
}

std::string explain_extra(const CLI::App& app, const Command& command, const std::string& word) {
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
    const std::string name = word.substr(0, word.find('='));
    return with_hint(fmt::format("unknown option '{}'", name),
                     command.run ? did_you_mean(name, known) : "options go after the command");
  }
  if (command.run) return fmt::format("unexpected argument '{}'", word);
  for (const Command& subcommand : command.subcommands) known.push_back(subcommand.name);
  return with_hint(fmt::format("unknown command '{}'", word), did_you_mean(word, known));
}

std::function<int()> answer(Output& output, std::string text, int status) {
  return [&output, text = std::move(text), status] {
    output.print(replace_all(trim(text), "\n\n\n", "\n\n"));
    return status;
  };
}

std::function<int()> wrong_call(const CLI::App& app, const std::string& problem) {
  return [problem, name = app.get_name()] {
    print_error(fmt::format("{}\nSee '{} --help'.", problem, name));
    return exit_wrong_call;
  };
}

}  // namespace

void store(const Option& option, const std::vector<std::string>& texts) {
  std::visit(
      [&]<typename Target>(Target* target) {
        if constexpr (std::same_as<Target, std::vector<std::string>>) {
          *target = texts;
        } else if constexpr (std::same_as<Target, std::optional<int>> ||
                             std::same_as<Target, std::optional<double>>) {
          *target = read_number<typename Target::value_type>(option, texts.back());
        } else if constexpr (!std::same_as<Target, bool>) {
          *target = texts.back();
        }
      },
      option.target);
}

std::function<int()> parse_command_line(const Command& program, int argc, const char* const* argv) {
  auto words = std::span{argv, static_cast<std::size_t>(argc)}.subspan(argc > 0 ? 1 : 0);
  const Command* command = &program;
  std::string name = program.name;
  while (const Command* next = words.empty() ? nullptr : find_subcommand(*command, words[0])) {
    command = next;
    name += " " + next->name;
    words = words.subspan(1);
  }

  CLI::App app{command->summary, name};
  declare(app, *command);
  if (command == &program) {
    app.set_version_flag("--version", fmt::format("{} {}", name, version()), "Show the version");
  }
  if (!command->run && words.empty()) return answer(err(), app.help(), exit_wrong_call);
  std::string problem;
  try {
    app.parse(std::vector<std::string>{words.rbegin(), words.rend()});
    if (command->run) return command->run;
  } catch (const CLI::CallForHelp&) {
    return answer(out(), app.help(), exit_success);
  } catch (const CLI::CallForVersion& call) {
    return answer(out(), call.what(), exit_success);
  } catch (const CLI::ParseError& error) {
    problem = error.what();
  } catch (const WrongCall& error) {
    problem = error.what();
  }
  // A misspelt option explains more than the missing one that follows from it.
  const auto extras = command->run ? app.remaining() : std::vector<std::string>{words[0]};
  return wrong_call(app, extras.empty() ? problem : explain_extra(app, *command, extras.front()));
}

}  // namespace tutti::cli
