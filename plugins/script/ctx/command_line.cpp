#include "plugins/script/ctx/command_line.hpp"

#include <cctype>
#include <cstdlib>
#include <optional>

namespace tutti::ctx {
namespace {

bool is_option(std::string_view argument) {
  const std::size_t dashes = argument.find_first_not_of('-');
  return (dashes == 1 || dashes == 2) &&
         std::isalpha(static_cast<unsigned char>(argument[dashes])) != 0 &&
         argument.find_first_of(" \n") == std::string_view::npos;
}

struct Option {
  std::string name;
  std::optional<std::string> value;
};

/// `--timeout=5` and `-t5` hold their values.
Option split_option(const std::string& argument) {
  if (const std::size_t equals = argument.find('='); equals != std::string::npos) {
    return {argument.substr(0, equals), argument.substr(equals + 1)};
  }
  if (argument.starts_with("-t") && argument.size() > 2) return {"-t", argument.substr(2)};
  return {argument};
}

bool takes_value(std::string_view name) {
  return name == "-t" || name == "--timeout" || name == "--socket-url" ||
         name == "--json-arg-prefix";
}

void set_value(CommandLine& line, const std::string& name, const std::string& value) {
  if (name == "--socket-url") {
    line.socket_url = value;
  } else if (name == "--json-arg-prefix") {
    line.json_prefix = value;
  } else {
    char* end = nullptr;
    line.timeout = std::strtod(value.c_str(), &end);
    if (*end != '\0' || !(line.timeout > 0)) {
      line.error = name + " needs a number of seconds, not '" + value + "'";
    }
  }
}

}  // namespace

CommandLine read_command_line(const std::vector<std::string>& arguments) {
  CommandLine line;
  for (auto next = arguments.begin(); next != arguments.end() && line.error.empty();) {
    const std::string& argument = *next++;
    if (argument == "--") {
      line.words.insert(line.words.end(), next, arguments.end());
      break;
    }
    if (!is_option(argument)) {
      line.words.push_back(argument);
    } else if (argument == "-j" || argument == "--json-output") {
      line.json_output = true;
    } else if (argument == "-h" || argument == "--help") {
      line.wants_help = true;
    } else if (const Option option = split_option(argument); !takes_value(option.name)) {
      line.error = "unknown option " + option.name + "; a word like that must follow --";
    } else if (option.value) {
      set_value(line, option.name, *option.value);
    } else if (next != arguments.end()) {
      set_value(line, option.name, *next++);
    } else {
      line.error = option.name + " needs a value";
    }
  }
  return line;
}

}  // namespace tutti::ctx
