#pragma once

#include <cstddef>
#include <string>

#include "core/files.hpp"
#include "core/value.hpp"

// A backup is a SQLite database: the store, with one more table for the files that lie beside it.
// Wherever a key is given as text, empty means the folder's key file. Nothing here migrates.

namespace tutti {

struct StoreSummary {
  std::size_t schema = 0;
  std::size_t blueprints = 0;
  std::size_t deployments = 0;
  std::size_t files = 0;
  Strings left_out;  ///< Files that were too large or could not be read, each with the reason.
};

/// Copies the store as it is at one moment, then the host keys, the login keys and the plugins'
/// work folders, to a new `file`. Others may go on writing.
[[nodiscard]] StoreSummary back_up_store(const Path& folder, const Path& file, bool with_key);

/// Puts a backup into a folder that has no store. Without `key`, the backup or the folder must hold
/// one; `keep_key` writes a given one to the key file. A refusal changes nothing.
[[nodiscard]] StoreSummary restore_store(const Path& file, const Path& folder,
                                         const std::string& key, bool keep_key);

/// Reads every page, and tries the key. Throws Error for what would keep a daemon from starting.
[[nodiscard]] StoreSummary examine_store(const Path& folder, const std::string& key);
/// Connects, and tries the key. Gives the database's name, without a password.
[[nodiscard]] std::string examine_shared_store(const std::string& url, const std::string& key);

struct SharedStore {
  std::string name;  ///< The database's, without a password.
  bool exists = false;
};

/// Connects, and looks whether the database holds a store yet.
[[nodiscard]] SharedStore find_shared_store(const std::string& url);

}  // namespace tutti
