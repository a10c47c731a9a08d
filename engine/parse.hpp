#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"
#include "engine/model/diagnostic.hpp"
#include "engine/model/plan.hpp"

namespace tutti {

/// A plugin's types, compiled into the program.
struct TypeLibrary {
  std::string plugin;  ///< "openstack" serves `plugin:cloudify-openstack-plugin` and its URLs.
  std::string_view text;
};

/// Where imports come from. The engine reads files, and asks for everything else.
struct ParseOptions {
  /// For an uploaded blueprint: no import or script may lie outside this folder, and diagnostics
  /// name files relative to it.
  std::optional<Path> root;

  /// An import as written, less its namespace, to a file. It wins over every other source.
  OrderedMap<Path> import_map;

  std::vector<TypeLibrary> libraries;

  /// Where a TOSCA profile is looked for, after the blueprint's own folder.
  std::vector<Path> profile_path;

  /// Whether a departure from TOSCA that has a plain meaning is an error, not a warning.
  bool strict = false;

  /// The blueprint came as an archive, so a TOSCA template must keep to the rules for a CSAR.
  bool packaged = false;

  /// Returns what is at a URL, or throws Error. Without it the network is not used.
  std::function<std::string(const std::string& url)> fetch;

  /// The main file of an uploaded blueprint, for `blueprint:ID`.
  std::function<std::optional<Path>(const std::string& id)> find_blueprint;

  /// The YAML of an uploaded plugin, for `plugin:NAME?version=RANGE`.
  std::function<std::optional<Path>(const std::string& import)> find_plugin;

  /// Whether an executor serves a task. Without it there is no warning for those that none does.
  std::function<bool(std::string_view task)> has_executor;
};

struct ParseResult {
  std::optional<Plan> plan;  ///< Nothing if there is an error among the diagnostics.
  Diagnostics diagnostics;
  std::vector<Path> files;  ///< The main file and the local files that it imports, absolute.
};

/// Finds every independent problem, so that one round of edits can mend them all.
[[nodiscard]] ParseResult parse_blueprint(const Path& main_file, const ParseOptions& options);

}  // namespace tutti
