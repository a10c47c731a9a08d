#pragma once

#include <functional>
#include <memory>

#include "storage/sql/database.hpp"

namespace tutti {

/// A database on which run_at_once works.
[[nodiscard]] std::unique_ptr<sql::Database> joinable(std::unique_ptr<sql::Database> database);

/// See Store::at_once.
void run_at_once(sql::Database& database, const std::function<void()>& work);

}  // namespace tutti
