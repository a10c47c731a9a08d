#pragma once

#include <string>
#include <string_view>

#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

/// A plugin that was uploaded for its types. Its code is never run.
struct PluginRecord {
  Key key = 0;
  std::string id;
  Ownership ownership;
  std::string name;  ///< The package's: "cloudify-utilities-plugin".
  std::string version;
  std::string title;
  Map details;    ///< What else the package says of itself, under the REST names.
  Strings tasks;  ///< What its operations and workflows are mapped to.
};

class UploadedPlugins : public Table {
 public:
  using Table::Table;

  /// `files` are its YAML files, by name. A second upload of one version is a conflict.
  void add(const PluginRecord& plugin, const OrderedMap<std::string>& files,
           std::string_view archive);

  [[nodiscard]] PluginRecord get(const Reach& reach, const std::string& id) const;
  [[nodiscard]] Page<PluginRecord> list(const Reach& reach, const ListQuery& query) const;
  [[nodiscard]] OrderedMap<std::string> files(Key plugin) const;
  [[nodiscard]] std::string archive(Key plugin) const;

  /// Stores its title, creator and visibility.
  void save_details(const PluginRecord& plugin);
  /// Unless forced, refused while a blueprint imports it.
  void remove(const PluginRecord& plugin, bool force);
};

}  // namespace tutti
