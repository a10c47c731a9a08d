#include "storage/backup.hpp"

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

namespace tutti::cli {
namespace {

Path sqlite_folder(const Arguments& flags, std::string_view tool) {
  const Arguments arguments = with_settings(flags);
  if (arguments.database.empty()) return data_folder(arguments);
  throw invalid(
      fmt::format("this store is in PostgreSQL: use {}, and keep TUTTI_SECRET_KEY, without which a "
                  "dump cannot be read",
                  tool));
}

void report(const Arguments& flags, const StoreSummary& summary, std::string_view verb,
            const Path& place, std::string_view advice) {
  for (const std::string& reason : summary.left_out) print_warning("left out: " + reason);
  print_result(
      flags.json,
      Map{{"path", place.string()},
          {"schema", summary.schema},
          {"blueprints", summary.blueprints},
          {"deployments", summary.deployments},
          {"files", summary.files},
          {"left_out", List(summary.left_out.begin(), summary.left_out.end())}},
      fmt::format("{} {}, {} and {} to {}. {}", verb, count_of(summary.blueprints, "blueprint"),
                  count_of(summary.deployments, "deployment"), count_of(summary.files, "file"),
                  place.string(), advice));
}

}  // namespace

int backup(const Arguments& flags) {
  refuse_daemon("backup", flags);
  const Path folder = sqlite_folder(flags, "pg_dump --format=custom");
  report(flags, back_up_store(folder, flags.path, flags.with_key), "Copied", flags.path,
         flags.with_key ? "It holds the key: whoever has the file can read every secret."
                        : "It cannot be restored without the secret key, which is not in it.");
  return exit_success;
}

int restore(const Arguments& flags) {
  refuse_daemon("restore", flags);
  const Path folder = sqlite_folder(flags, "pg_restore on what pg_dump wrote");
  const bool has_key_file = !flags.key_file.empty();
  const std::string key =
      has_key_file ? std::string{trim(read_file(flags.key_file))} : environment("TUTTI_SECRET_KEY");
  report(flags, restore_store(flags.path, folder, key, has_key_file), "Restored", folder,
         "A daemon that starts there resumes what was running.");
  return exit_success;
}

}  // namespace tutti::cli
