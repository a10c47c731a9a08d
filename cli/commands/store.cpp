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
        "the key is in TUTTI_SECRET_KEY, so the next one must be given: make one with 'openssl "
        "rand -hex 32', save it first, and then put it in TUTTI_NEW_SECRET_KEY");
  }
  const Path folder = data_folder(arguments);
  const std::string url = database_url(arguments);
  Path key_file = key_file_in(folder);
  Path old_key_file;
  if (url.empty()) {
    old_key_file = rotate_key(folder, key, new_key);
  } else {
    key_file = rotate_shared_key(url, folder, key, new_key);
  }
  const bool has_old_file = !old_key_file.empty();
  print_result(
      arguments.json,
      Map{{"key_in", key_file.string()},
          {"old_key_in", has_old_file ? Value{old_key_file.string()} : Value{}}},
      fmt::format(
          "The store in {} is now encrypted under the key in {}.\n{}\n"
          "Earlier backups need the old key{}.",
          url.empty() ? folder.string() : "PostgreSQL", key_file.string(),
          new_key.empty()
              ? "Back that file up."
              : "Save that key elsewhere and make it TUTTI_SECRET_KEY. Then delete the file.",
          has_old_file ? ", which is now in " + old_key_file.string() : ": keep it"));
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
