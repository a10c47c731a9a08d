#include "cli/local/store_checks.hpp"

#include <fmt/format.h>

#include "cli/client/client.hpp"
#include "cli/parser.hpp"

namespace tutti::cli {

void refuse_daemon(std::string_view command, const Arguments& flags) {
  if (daemon_url(flags).empty() || !flags.config.empty() || !flags.database.empty()) return;
  throw WrongCall{
      fmt::format("TUTTI_URL is set, but 'tutti {}' cannot work through a daemon: run it on the "
                  "daemon's machine, with its --data-dir",
                  command)};
}

}  // namespace tutti::cli
