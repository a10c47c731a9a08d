#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/local/setup.hpp"
#include "cli/local/store_checks.hpp"
#include "cli/parser.hpp"
#include "cli/settings/settings.hpp"
#include "cli/terminal/output.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/ssh/known_hosts.hpp"

namespace tutti::cli {
namespace {

KnownHosts known_hosts(const Arguments& arguments) {
  refuse_daemon("hosts", arguments);
  return KnownHosts{data_folder(with_store_settings(arguments))};
}

}  // namespace

int list_hosts(const Arguments& arguments) {
  List items;
  Lines rows;
  for (const auto& [host, bastion, key_type, key] : known_hosts(arguments).list()) {
    items.emplace_back(
        Map{{"host", host}, {"bastion", bastion}, {"key_type", key_type}, {"key", key}});
    rows.push_back({{host, Style::bold},
                    {bastion.empty() ? "-" : bastion},
                    {fmt::format("{} {}", key_type, key)}});
  }
  print_result(arguments.json, items, table({"HOST", "BASTION", "KEY"}, std::move(rows)));
  return exit_success;
}

int forget_host(const Arguments& arguments) {
  const std::size_t count = known_hosts(arguments).forget(arguments.name);
  if (count == 0) throw not_found("a key of host", arguments.name);
  print_result(arguments.json, Map{{"host", arguments.name}, {"forgotten", count}},
               fmt::format("Forgot {} of {}.", count_of(count, "key"), arguments.name));
  return exit_success;
}

}  // namespace tutti::cli
