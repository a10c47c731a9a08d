#include "plugins/script/environment.hpp"

#include <cstdlib>

#include <unistd.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/python_text.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace tutti {
namespace {

/// Linux's limit on NAME=value, less the final NUL.
constexpr std::size_t max_variable_size = (std::size_t{128} << 10) - 1;
constexpr std::size_t room_for_arguments = 8192;

std::string as_text(const Value& value) {
  const bool is_json = value.is_bool() || value.is_list() || value.is_map();
  return is_json ? to_json(value, JsonStyle::python) : python_str(value);
}

void check_variable(const std::string& name, const std::string& text) {
  const auto refuse = [&](std::string_view reason) {
    return invalid(
        fmt::format("{} cannot be an environment variable: {}", python_repr(name), reason));
  };
  if (name.empty() || name.find_first_of(std::string_view{"=\0", 2}) != std::string::npos) {
    throw refuse("a name must not be empty, nor hold '=' or NUL");
  }
  if (text.find('\0') != std::string::npos) throw refuse("its value holds a NUL character");
  if (name.size() + 1 + text.size() > max_variable_size) {
    throw refuse(fmt::format(
        "its value has {} bytes, and the system allows 128 KiB; read it with ctx instead",
        text.size()));
  }
}

}  // namespace

Variables inherited_variables() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || text.starts_with("TUTTI_")) continue;
    variables.set(std::string{text.substr(0, equals)}, std::string{text.substr(equals + 1)});
  }
  if (variables.get("PATH").empty()) variables.set("PATH", "/usr/local/bin:/usr/bin:/bin");
  return variables;
}

Variables to_variables(const Map& values) {
  Variables variables;
  for (const auto& [name, value] : values)
    check_variable(name, variables.set(name, as_text(value)));
  return variables;
}

Strings to_environment(const Variables& variables) {
  Strings environment;
  environment.reserve(variables.size());
  std::size_t size = room_for_arguments;
  for (const auto& [name, text] : variables) {
    size += environment.emplace_back(name).append("=").append(text).size() + 1 + sizeof(char*);
  }
  static const auto limit = static_cast<std::size_t>(::sysconf(_SC_ARG_MAX));
  if (size > limit) {
    throw invalid(fmt::format(
        "the inputs and the rest of the environment take {} bytes, and the system allows {}", size,
        limit));
  }
  return environment;
}

std::vector<Path> find_programs(std::string_view name, std::string_view search_path) {
  std::vector<Path> programs;
  for (const std::string& folder : split(search_path, ":")) {
    const std::string path = fmt::format("{}/{}", folder, name);
    if (folder.starts_with('/') && ::access(path.c_str(), X_OK) == 0) programs.emplace_back(path);
  }
  return programs;
}

Path temporary_root() {
  for (const char* name : {"CFY_EXEC_TEMP", "TMPDIR"}) {
    const char* folder = std::getenv(name);
    if (folder != nullptr && *folder != '\0') return std::filesystem::absolute(folder);
  }
  return "/tmp";
}

std::string fresh_folder_in(const Path& root) {
  return root / ("tutti-" + random_text(12));
}

}  // namespace tutti
