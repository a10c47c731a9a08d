#include "cli/client/blueprints.hpp"

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/parser.hpp"
#include "cli/terminal/output.hpp"
#include "cli/views/names.hpp"

namespace tutti::cli {

int upload_blueprint(const Arguments& arguments) {
  Client client{arguments};
  Upload upload{client, Package{arguments}, arguments.blueprint_id.value_or("")};
  upload.keep();
  upload.print_warnings();
  print_result(arguments.json, Map{{"id", upload.id()}},
               fmt::format("Stored blueprint '{}'.", upload.id()));
  return exit_success;
}

int list_blueprints(const Arguments& arguments) {
  const List blueprints = Client{arguments}.list(
      "/blueprints", {{"_include", "id,main_file_name,description,created_at"}});
  Lines rows;
  for (const Value& blueprint : blueprints) {
    rows.push_back({{blueprint["id"].as_string(), Style::bold},
                    {local_time(blueprint["created_at"], "%F %R")},
                    {headline(text_of(blueprint["description"]))}});
  }
  print_result(arguments.json, blueprints,
               table({"BLUEPRINT", "UPLOADED", "DESCRIPTION"}, std::move(rows)));
  return exit_success;
}

int delete_blueprint(const Arguments& arguments) {
  Client{arguments}.remove(path_of("blueprints", arguments.name));
  print_result(arguments.json, Map{{"id", arguments.name}},
               fmt::format("Deleted blueprint '{}'.", arguments.name));
  return exit_success;
}

}  // namespace tutti::cli
