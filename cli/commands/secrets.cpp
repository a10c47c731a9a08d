#include <unistd.h>

#include <fmt/format.h>

#include "cli/client/client.hpp"
#include "cli/commands/commands.hpp"
#include "cli/local/secret_input.hpp"
#include "cli/parser.hpp"
#include "cli/terminal/output.hpp"
#include "cli/views/names.hpp"
#include "core/error.hpp"
#include "core/utf8.hpp"

namespace tutti::cli {
namespace {

std::string value_to_set(const Arguments& arguments) {
  std::string value = arguments.secret_value  ? *arguments.secret_value
                      : arguments.secret_file ? read_file(*arguments.secret_file, max_secret_size)
                                              : read_secret("Value: ");
  if (to_printable_utf8(value) != value) {
    throw invalid("a secret must be UTF-8 text: encode other data first, as with base64");
  }
  return value;
}

int confirm(const Arguments& arguments, std::string_view verb) {
  print_result(arguments.json, Map{{"key", arguments.name}},
               fmt::format("{} secret '{}'.", verb, arguments.name));
  return exit_success;
}

}  // namespace

int set_secret(const Arguments& arguments) {
  Map request{{"value", value_to_set(arguments)}, {"update_if_exists", true}};
  if (arguments.hidden) request.set("is_hidden_value", true);
  Client{arguments}.put(path_of("secrets", arguments.name), request);
  return confirm(arguments, "Set");
}

int get_secret(const Arguments& arguments) {
  const Value secret = Client{arguments}.get(path_of("secrets", arguments.name));
  const std::string value = as_text(secret["value"]);
  if (arguments.json) {
    out().print_json(secret);
  } else if (::isatty(STDOUT_FILENO) == 1) {
    out().write(harmless(value) + (value.ends_with('\n') ? "" : "\n"));
  } else {
    out().write(value);
  }
  return exit_success;
}

int list_secrets(const Arguments& arguments) {
  const List secrets = Client{arguments}.list("/secrets", {{"_sort", "key"}});
  Lines rows;
  for (const Value& secret : secrets) {
    rows.push_back(
        {{secret["key"].as_string(), Style::bold}, {local_time(secret["updated_at"], "%F %R")}});
  }
  print_result(arguments.json, secrets, table({"SECRET", "UPDATED"}, std::move(rows)));
  return exit_success;
}

int delete_secret(const Arguments& arguments) {
  Client{arguments}.remove(path_of("secrets", arguments.name));
  return confirm(arguments, "Deleted");
}

}  // namespace tutti::cli
