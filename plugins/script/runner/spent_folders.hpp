#pragma once

#include <vector>

#include "core/files.hpp"
#include "plugins/script/runner/groups.hpp"

namespace tutti::runner {

/// The staging folders of scripts that have ended. Their files go at once. Removing a folder may
/// wait for the disk, so that is left until the scripts that follow have started.
class SpentFolders {
 public:
  void add(const Path& folder);

  /// When to call `remove`; the end of time if there is nothing to remove.
  [[nodiscard]] Clock::time_point due() const { return due_; }
  void remove();

 private:
  std::vector<Path> folders_;
  Clock::time_point due_ = Clock::time_point::max();
};

}  // namespace tutti::runner
