// Commands that work on a whole store, while no daemon has it.

#include <fmt/format.h>

#include "cli/commands/operate.hpp"
#include "cli/environment.hpp"
#include "cli/local/setup.hpp"
#include "cli/local/store_checks.hpp"
#include "cli/parser.hpp"
#include "cli/settings/settings.hpp"
#include "cli/terminal/output.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "storage/store_key.hpp"
#include "storage/store_move.hpp"

namespace tutti::cli {

int rotate_store_key(const Arguments& flags) {
  refuse_daemon("rotate-key", flags);
  const Arguments arguments = with_settings(flags);
  const std::string key = environment("TUTTI_SECRET_KEY");
  const std::string new_key = environment("TUTTI_NEW_SECRET_KEY");
  if (!key.empty() && new_key.empty()) {
    throw invalid(
        "the key is in TUTTI_SECRET_KEY, so put the next one in TUTTI_NEW_SECRET_KEY; "
        "'openssl rand -hex 32' makes one");
  }
  const Path folder = data_folder(arguments);
  const std::string url = database_url(arguments);
  if (url.empty()) {
    rotate_key(folder, key, new_key);
  } else {
    rotate_shared_key(url, key, new_key);
  }
  const std::string place = new_key.empty() ? key_file_in(folder).string() : "TUTTI_NEW_SECRET_KEY";
  print_result(arguments.json, Map{{"key_in", place}},
               fmt::format("The store in {} is now encrypted under the key in {}. {}",
                           url.empty() ? folder.string() : "PostgreSQL", place,
                           new_key.empty() ? "Back that file up." : "Make that TUTTI_SECRET_KEY."));
  return exit_success;
}

int migrate_store(const Arguments& flags) {
  Arguments source = flags;
  source.database.clear();  // It holds --to, which does not say what to copy.
  refuse_daemon("migrate-store", source);
  const Arguments arguments = with_settings(flags);
  const Path folder = data_folder(arguments);
  Map rows;
  std::size_t total = 0;
  for (const auto& [table, count] : copy_store_to_postgres(folder, arguments.database)) {
    rows.set(table, count);
    total += static_cast<std::size_t>(count);
  }
  const Path key_file = key_file_in(folder);
  print_result(arguments.json, Map{{"rows", rows}},
               fmt::format("Copied and verified {}. Start each manager with --database, and with "
                           "{} in TUTTI_SECRET_KEY.",
                           count_of(total, "row"),
                           std::filesystem::exists(key_file) ? "the key from " + key_file.string()
                                                             : "the same key"));
  return exit_success;
}

}  // namespace tutti::cli
