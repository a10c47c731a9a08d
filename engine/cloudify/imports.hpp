#pragma once

#include <deque>
#include <set>
#include <string>
#include <utility>

#include "core/ordered_map.hpp"
#include "engine/cloudify/dsl.hpp"
#include "engine/parse.hpp"
#include "engine/reading/files.hpp"

namespace tutti::cloudify {

/// Follows the imports of a blueprint.
class Imports {
 public:
  Imports(const ParseOptions& options, reading::Files& files)
      : options_{options}, files_{files}, report_{files.report()} {}

  /// Gives up if the main file cannot be read as a Cloudify blueprint.
  void load();

  /// Breadth first, from the main file.
  [[nodiscard]] const std::deque<Unit>& units() const { return files_.units(); }
  /// As Plan::namespaces.
  [[nodiscard]] const OrderedMap<std::string>& namespaces() const { return namespaces_; }

 private:
  void load_imports_of(const Unit& importer);
  void load_import(const Item& written, const std::string& import, const Item& properties);
  void claim_namespace(const Unit& unit, bool whole_blueprint);
  void add_unit(const Unit& unit, const Item& written);

  const ParseOptions& options_;
  reading::Files& files_;
  Report& report_;
  std::set<std::pair<std::string, std::string>> loaded_;  ///< Location and namespace.
  OrderedMap<std::string> namespaces_;
};

}  // namespace tutti::cloudify
