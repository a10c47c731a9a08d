#include "cli/local/store_checks.hpp"

#include <fmt/format.h>

#include "cli/client/client.hpp"
#include "cli/local/setup.hpp"
#include "cli/parser.hpp"
#include "cli/settings/settings.hpp"
#include "cli/terminal/output.hpp"
#include "core/error.hpp"
#include "storage/backup.hpp"
#include "storage/data_folder.hpp"

namespace tutti::cli {
namespace {

/// The folder or the database that the command would use, if it holds no store.
std::optional<std::string> place_without_store(const Arguments& flags) {
  if (!daemon_url(flags).empty()) return std::nullopt;
  const Arguments arguments = with_store_settings(flags);
  if (const std::string url = database_url(arguments); !url.empty()) {
    const SharedStore store = find_shared_store(url);
    if (store.exists) return std::nullopt;
    return "the database " + store.name;
  }
  const Path folder = data_folder(arguments);
  std::error_code unreadable;  // Opening it says why.
  if (std::filesystem::exists(database_in(folder), unreadable) || unreadable) return std::nullopt;
  return folder.string();
}

}  // namespace

void refuse_daemon(std::string_view command, const Arguments& flags) {
  if (daemon_url(flags).empty() || !flags.config.empty() || !flags.database.empty()) return;
  throw WrongCall{
      fmt::format("TUTTI_URL is set, but 'tutti {}' cannot work through a daemon: run it on the "
                  "daemon's machine, with its --data-dir",
                  command)};
}

void warn_of_new_store(const Arguments& flags) {
  if (const auto place = place_without_store(flags))
    print_warning("making a new store in " + *place);
}

void require_store(const Arguments& flags) {
  if (const auto place = place_without_store(flags)) {
    throw invalid(fmt::format(
        "there is no store in {}; name one with --data-dir or TUTTI_CONFIG, or a daemon with --url",
        *place));
  }
}

}  // namespace tutti::cli
