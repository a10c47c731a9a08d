#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/files.hpp"
#include "core/ordered_map.hpp"
#include "engine/cloudify/item.hpp"
#include "engine/parse.hpp"
#include "engine/yaml/document.hpp"

namespace tutti::cloudify {

inline constexpr std::string_view version_key = "tosca_definitions_version";
inline constexpr std::string_view version_prefix = "cloudify_dsl_1_";

/// The files of a blueprint, which all its Items point into.
class Imports {
 public:
  Imports(const ParseOptions& options, Report& report) : options_{options}, report_{report} {}

  /// Gives up if the main file cannot be read as a Cloudify blueprint.
  void load(const Path& main_file);

  /// Breadth first, from the main file.
  [[nodiscard]] const std::deque<Unit>& units() const { return units_; }
  /// As Plan::namespaces.
  [[nodiscard]] const OrderedMap<std::string>& namespaces() const { return namespaces_; }
  [[nodiscard]] const std::vector<Path>& local_files() const { return local_files_; }

 private:
  void load_imports_of(const Unit& importer);
  void load_import(const Item& written, const std::string& import, const Item& properties);
  void claim_namespace(const Unit& unit, bool whole_blueprint);
  void add_unit(const Unit& unit, const Item& written);

  /// Nothing if the file is not valid YAML. Throws Error if it cannot be read.
  const yaml::Node* read(const Unit& unit);

  const ParseOptions& options_;
  Report& report_;
  OrderedMap<std::unique_ptr<yaml::Document>> documents_;
  std::deque<Unit> units_;
  std::set<std::pair<std::string, std::string>> loaded_;  ///< Location and namespace.
  OrderedMap<std::string> namespaces_;
  std::vector<Path> local_files_;
  std::size_t weight_ = 0;
};

}  // namespace tutti::cloudify
