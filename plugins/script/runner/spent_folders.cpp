#include "plugins/script/runner/spent_folders.hpp"

#include <utility>

namespace tutti::runner {

namespace fs = std::filesystem;

void SpentFolders::add(const Path& folder) {
  std::error_code error;
  // A script may have put a link in its place, to files that are not ours to remove.
  if (fs::is_directory(fs::symlink_status(folder, error))) {
    for (fs::directory_iterator entry{folder, error}, end; entry != end; entry.increment(error)) {
      fs::remove_all(entry->path(), error);
    }
  }
  if (folders_.empty()) due_ = Clock::now() + std::chrono::milliseconds{50};
  folders_.push_back(folder);
}

void SpentFolders::remove() {
  std::error_code ignored;
  for (const Path& folder : std::exchange(folders_, {})) fs::remove_all(folder, ignored);
  due_ = Clock::time_point::max();
}

}  // namespace tutti::runner
