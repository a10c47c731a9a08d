#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "storage/store.hpp"

namespace tutti {

/// Serves one blueprint's `plugin:` imports from the plugins that were uploaded.
class PluginImports {
 public:
  /// `main_file` is the blueprint's: its DSL version chooses among a plugin's files.
  PluginImports(const Store& store, Reach reach, Path main_file)
      : store_{store}, reach_{std::move(reach)}, main_file_{std::move(main_file)} {}

  /// The YAML of the highest version that fits. It lasts as long as this does.
  [[nodiscard]] std::optional<Path> find(const std::string& import);

  [[nodiscard]] const std::vector<Key>& used() const { return used_; }

 private:
  const Store& store_;
  Reach reach_;
  Path main_file_;
  std::optional<TemporaryFolder> folder_;
  std::vector<Key> used_;
};

}  // namespace tutti
