#pragma once

#include <vector>

#include "api/http/fields.hpp"
#include "api/http/router.hpp"
#include "storage/store.hpp"
#include "workflows/manager/caller.hpp"

namespace tutti::api {

/// For a quick action that reads a record, changes it and stores it whole: without this, the later
/// of two simultaneous edits would undo the earlier.
[[nodiscard]] http::Router::Action at_once(Store& store, http::Router::Action action);

/// For what the caller makes now, with the body's `visibility`.
[[nodiscard]] Ownership new_ownership(const http::Fields& body, const Caller& caller);

/// Throws Error if the body has none of these fields.
void require_a_change(const http::Fields& body, const Strings& editable);

/// Applies the body's `labels`, if it has them. One that stays keeps who made it, and when.
void replace_labels(const http::Fields& body, const Caller& caller, std::vector<Label>& labels);

/// Applies the body's `creator` and `visibility`, if it has them.
void change_ownership(const http::Fields& body, const Caller& caller, const Store& store,
                      Ownership& ownership);

/// Applies the body's `visibility`, if it has one. Narrowing is refused.
void widen_visibility(const http::Fields& body, const Caller& caller, Ownership& ownership);

}  // namespace tutti::api
