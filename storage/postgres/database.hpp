#pragma once

#include <memory>

#include "storage/postgres/connection.hpp"

namespace tutti::postgres {

/// Makes or migrates the schema as needed; of several managers that start at once, one does.
[[nodiscard]] std::unique_ptr<sql::Database> open_database(const Address& address);

/// Replaces every blob in every table by what `rewrite` makes of it, in one transaction. Refused
/// while any manager holds a lease.
void rewrite_blobs(const Address& address,
                   const std::function<std::string(std::string_view)>& rewrite);

}  // namespace tutti::postgres
