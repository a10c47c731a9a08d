#pragma once

#include <vector>

#include "api/http/fields.hpp"
#include "storage/store.hpp"
#include "workflows/manager/caller.hpp"

namespace tutti::api {

/// Applies what a PATCH may change in both blueprints and deployments: `labels`, `creator`, and a
/// wider `visibility`. Throws Error if the body has none of these, nor the resource's `own_field`.
void apply_common_edits(const http::Fields& body, const std::string& own_field,
                        const Caller& caller, const Store& store, Ownership& ownership,
                        std::vector<Label>& labels);

/// Applies the body's `visibility`, if it has one. Narrowing is refused.
void widen_visibility(const http::Fields& body, const Caller& caller, Ownership& ownership);

}  // namespace tutti::api
