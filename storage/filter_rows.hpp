#pragma once

#include "storage/filters.hpp"
#include "storage/sql/database.hpp"

namespace tutti {

[[nodiscard]] FilterRecord get_filter(sql::Transaction& db, const Reach& reach,
                                      std::string_view resource, const std::string& id);

}  // namespace tutti
