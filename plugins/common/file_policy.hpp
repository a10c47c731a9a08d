#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "plugins/sdk/context.hpp"

namespace tutti {

/// Which of this machine's files may be used on a blueprint's word: all but Tutti's own. A path is
/// judged by where it leads, through links and `..`, and whether or not a file is there.
struct FilePolicy {
  /// Holds every deployment's work folder. An operation may use only that of its own.
  Path work_root;
  /// Files and folders that no blueprint may use, but for its own and what lies in `open`.
  std::vector<Path> closed;
  std::vector<Path> open;

  /// Throws Error if `file` is not for this operation.
  void check(const Path& file, OperationContext& context) const;

  /// Also refuses what is no regular file, and a link that is changed after the check.
  [[nodiscard]] std::string read(const Path& file, OperationContext& context,
                                 std::size_t max_size) const;
};

}  // namespace tutti
