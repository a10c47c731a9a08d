#pragma once

#include <optional>
#include <string>

#include "core/files.hpp"
#include "engine/model/diagnostic.hpp"

namespace tutti::cli {

/// The blueprint that PATH names: a YAML file, a folder, or an archive, which is unpacked for as
/// long as this lives.
class Source {
 public:
  /// `main_name` picks the main file of a folder or an archive. Throws Error.
  Source(const Path& path, const std::string& main_name);

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] const Path& main_file() const { return main_file_; }
  [[nodiscard]] bool is_archive() const { return unpacked_.has_value(); }

  /// The main file's path within the folder.
  [[nodiscard]] std::string main_name() const;

  /// Diagnostics whose files are named relative to the folder, with the names that the user knows.
  [[nodiscard]] Diagnostics with_own_paths(Diagnostics diagnostics) const;

 private:
  Path shown_as_;  ///< What the user calls the folder; empty for the working one.
  std::optional<TemporaryFolder> unpacked_;
  Path folder_;
  Path main_file_;
};

}  // namespace tutti::cli
