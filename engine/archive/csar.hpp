#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace tutti {

/// What a Cloud Service Archive's TOSCA.meta says. Its names are relative to `root`.
struct Csar {
  Path root;
  std::string entry_definitions;  ///< Empty if the archive's only YAML file is meant.
  std::vector<std::string> other_definitions;
};

/// Nothing if `folder` has no TOSCA.meta. Throws Error, naming the line, if that file is faulty.
[[nodiscard]] std::optional<Csar> read_csar(const Path& folder);

/// The CSAR whose entry is `main_file`, which lies at most a few folders below its root, and in
/// `limit` if there is one.
[[nodiscard]] std::optional<Csar> find_csar(const Path& main_file,
                                            const std::optional<Path>& limit);

}  // namespace tutti
