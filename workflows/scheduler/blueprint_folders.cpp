#include "workflows/scheduler/blueprint_folders.hpp"

namespace tutti {

Path BlueprintFolders::of(const std::string& blueprint_id) {
  const std::scoped_lock lock{mutex_};
  Path& folder = known_[blueprint_id];
  // It lies in a cache, which an operator may empty at any time.
  if (!std::filesystem::exists(folder)) folder = options_.blueprint_folder(tenant_, blueprint_id);
  return folder;
}

}  // namespace tutti
