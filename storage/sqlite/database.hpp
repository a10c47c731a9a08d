#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/files.hpp"
#include "storage/sql/database.hpp"

namespace tutti::sqlite {

/// Opens the database in `file`, making and migrating it as needed. Two processes must not do this
/// at the same moment.
[[nodiscard]] std::unique_ptr<sql::Database> open_database(const Path& file);

/// Replaces every blob in every table by what `rewrite` makes of it, in one transaction, and then
/// clears the files of the old ones. Nobody else may be reading or writing.
void rewrite_blobs(const Path& file, const std::function<std::string(std::string_view)>& rewrite);

}  // namespace tutti::sqlite
