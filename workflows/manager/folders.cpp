#include "workflows/manager/folders.hpp"

#include <fmt/format.h>

#include "core/boot_id.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "engine/archive/archive.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

/// What stays behind only takes room, so it is no reason to fail a request that has been stored.
void discard(const Path& folder) {
  std::error_code error;
  fs::remove_all(folder, error);
  if (error) {
    log(LogLevel::warning, fmt::format("cannot remove {}: {}", folder.string(), error.message()));
  }
}

}  // namespace

// Unpacked files are not flushed to disk, so a power cut may leave them empty. They are therefore
// trusted only until the machine restarts.
Folders::Folders(const Path& data_folder, Store& store)
    : root_{fs::absolute(data_folder)},
      unpacked_{root_ / "cache" / "blueprints" / boot_id()},
      store_{store} {
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator{unpacked_.parent_path(), absent}) {
    if (entry.path() != unpacked_) discard(entry.path());
  }
}

TemporaryFolder Folders::unpack(std::string_view archive) const {
  make_private_folder(unpacked_);
  TemporaryFolder folder{unpacked_};
  unpack_archive(archive, folder.path());
  return folder;
}

void Folders::keep(const TemporaryFolder& unpacked, const BlueprintRecord& blueprint) const {
  // Whoever fails here was beaten to it, or will be told by blueprint().
  std::error_code ignored;
  fs::rename(unpacked.path(), place_of(blueprint), ignored);
}

Path Folders::blueprint(const BlueprintRecord& blueprint) const {
  Path folder = place_of(blueprint);
  if (fs::exists(folder)) return folder;
  keep(unpack(store_.blueprints.archive(blueprint.key)), blueprint);
  if (!fs::exists(folder)) throw unavailable("cannot create the folder " + folder.string());
  return folder;
}

void Folders::remove_blueprint(const BlueprintRecord& blueprint) const {
  discard(place_of(blueprint));
}

Path Folders::work(Key deployment) const {
  return root_ / "work" / std::to_string(deployment);
}

void Folders::remove_work(Key deployment) const {
  discard(work(deployment));
}

Path Folders::place_of(const BlueprintRecord& blueprint) const {
  // The key alone could name another blueprint once a backup has been restored.
  return unpacked_ / fmt::format("{}-{:.12}", blueprint.key, blueprint.digest);
}

}  // namespace tutti
