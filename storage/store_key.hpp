#pragma once

#include <string>

#include "core/file_descriptor.hpp"
#include "core/files.hpp"
#include "storage/cipher.hpp"
#include "storage/sql/database.hpp"

// The key that a data folder's store is encrypted under. Wherever a key is given as text, empty
// means the folder's key file.

namespace tutti {

[[nodiscard]] Path key_file_in(const Path& folder);
/// A rotation's key lies here until the database is known to be under it.
[[nodiscard]] Path next_key_file_in(const Path& folder);

/// Whoever opens the store or rotates its key holds this meanwhile.
[[nodiscard]] FileDescriptor lock_folder(const Path& folder);

/// Checks the key against the database; a new database is put under it. Needs the folder's lock.
[[nodiscard]] Cipher unlock_store(const Path& folder, sql::Database& database,
                                  const std::string& key);

/// The key of a store in PostgreSQL, which has no folder to keep one in.
[[nodiscard]] Cipher shared_cipher(const std::string& key);
/// Puts a new database under the key, which was found in `place`, and refuses one under another.
void require_key(sql::Database& database, const Cipher& cipher, std::string_view place);

/// While it is held, the key cannot be rotated.
[[nodiscard]] FileDescriptor hold_key(const Path& folder);

/// Encrypts the whole store anew, in one transaction, under `new_key` or else a random one. Either
/// goes into the key file, since the caller may have no other copy. Gives the file that now holds
/// that file's old key, if it had one. Refused while any process has the store open. After a kill
/// the store is wholly under one of the two keys, and the same call finishes the job.
Path rotate_key(const Path& folder, const std::string& key, const std::string& new_key);
/// The same in PostgreSQL. Refused while any manager holds a lease. Gives the file in `folder` that
/// holds a copy of `new_key`.
Path rotate_shared_key(const std::string& url, const Path& folder, const std::string& key,
                       const std::string& new_key);

}  // namespace tutti
