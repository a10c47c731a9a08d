#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/parser.hpp"

// What the table of commands and the table of the daemon's settings share.

namespace tutti::cli {

inline Option required(Option option) {
  option.required = true;
  return option;
}

inline Option at_least(int minimum, Option option) {
  option.minimum = minimum;
  return option;
}

inline Option not_with(std::string other, Option option) {
  option.excludes = std::move(other);
  return option;
}

inline OptionGroup options(std::vector<Option> list) {
  return {"Options", std::move(list)};
}

/// The options that both tables have.
class CommonOptions {
 public:
  explicit CommonOptions(Arguments& arguments) : a_{arguments} {}

 protected:
  Arguments& a_;

  Option data_dir_{"--data-dir", "DIR", &a_.data_dir, "The store; ~/.local/state/tutti by default"};
  Option plugins_dir_{"--plugins-dir", "DIR", &a_.plugins_dir,
                      "Executors to load (TUTTI_PLUGINS_DIR)"};
  Option database_{"--database", "URL", &a_.database,
                   "postgresql://USER@HOST/NAME, in place of SQLite"};
  Option import_map_{"--import-map", "FILE", &a_.import_map, "A JSON object from imports to files"};
  Option profile_path_{"--profile-path", "DIR", &a_.profile_path,
                       "Where TOSCA profiles are looked for; repeatable"};
  Option offline_{"--offline", "", &a_.offline,
                  "Fetch no import, and call no cloud beyond loopback"};
  Option strict_{"--strict", "", &a_.strict,
                 "Refuse what bends TOSCA's grammar, and duplicate keys"};
  Option task_retries_ = at_least(-1, {"--task-retries", "N", &a_.task_retries,
                                       "For each operation; 60 by default, -1 for no limit"});
  Option task_retry_interval_{"--task-retry-interval", "SECONDS", &a_.task_retry_interval,
                              "Between attempts; 15 by default"};
  Option subgraph_retries_ = at_least(-1, {"--subgraph-retries", "N", &a_.subgraph_retries,
                                           "Repeats of an instance's failed sequence"});
  Option shutdown_grace_{"--shutdown-grace", "SECONDS", &a_.shutdown_grace,
                         "For running operations after SIGTERM; 30 by default"};
};

}  // namespace tutti::cli
