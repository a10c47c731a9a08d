#pragma once

#include "api/http/fields.hpp"
#include "storage/common.hpp"

namespace tutti::http {

/// Narrows a search to what would meet an input's constraints, so that a form can offer just that.
void add_constraints(const Fields& constraints, ListQuery& query);

}  // namespace tutti::http
