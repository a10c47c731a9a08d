#pragma once

#include <string_view>

#include "core/files.hpp"
#include "storage/store.hpp"

namespace tutti {

/// What a manager keeps in its data folder beside the database. Any thread or process may call it.
class Folders {
 public:
  Folders(const Path& data_folder, Store& store);

  /// An archive's files in a new folder, which may then be kept as its blueprint's.
  [[nodiscard]] TemporaryFolder unpack(std::string_view archive) const;
  void keep(const TemporaryFolder& unpacked, const BlueprintRecord& blueprint) const;

  /// A blueprint's files. They are a cache: if they are gone, the stored archive is unpacked again.
  [[nodiscard]] Path blueprint(const BlueprintRecord& blueprint) const;
  void remove_blueprint(const BlueprintRecord& blueprint) const;

  /// Where a deployment's plugins keep files.
  [[nodiscard]] Path work(Key deployment) const;
  void remove_work(Key deployment) const;

  /// Copies of imports that came from the network.
  [[nodiscard]] Path imports() const { return root_ / "cache" / "imports"; }

 private:
  [[nodiscard]] Path place_of(const BlueprintRecord& blueprint) const;

  Path root_;
  Path unpacked_;
  Store& store_;
};

}  // namespace tutti
