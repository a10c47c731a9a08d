#include "cli/workflow/suggest.hpp"

#include <fmt/format.h>

#include "cli/client/executions.hpp"
#include "core/text.hpp"
#include "plugins/common/http_client.hpp"

namespace tutti::cli {

std::string shell_word(std::string_view text) {
  constexpr std::string_view safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=@%+,";
  if (!text.empty() && text.find_first_not_of(safe) == std::string_view::npos)
    return std::string{text};
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

std::string suggest(const Arguments& arguments, std::string_view command) {
  std::string line = fmt::format("tutti {} -d {}", command, shell_word(arguments.deployment));
  if (!arguments.url.empty()) line += " --url " + shell_word(printable_url(arguments.url));
  if (!arguments.data_dir.empty()) line += " --data-dir " + shell_word(arguments.data_dir);
  if (!arguments.plugins_dir.empty()) line += " --plugins-dir " + shell_word(arguments.plugins_dir);
  return line;
}

std::string suggest_resume(Client& client, const Arguments& arguments, const Value& execution) {
  const std::string command = suggest(arguments, "resume");
  const std::optional<Value> current = current_execution(client, arguments.deployment);
  const bool is_current = current && (*current)["id"] == execution["id"];
  return is_current ? command : command + " -e " + shell_word(execution["id"].as_string());
}

}  // namespace tutti::cli
