#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/value.hpp"
#include "storage/deployments.hpp"

// The rules for what users name. Each check throws an Error that says which one is broken.

namespace tutti {

/// `what` is for the message: "deployment id".
void check_id(std::string_view what, std::string_view id);
/// Not empty, at most 256 bytes, and without control characters.
void check_display_text(std::string_view what, std::string_view text);

[[nodiscard]] const Strings& reserved_label_keys();

/// Reads items of the form {KEY: VALUE} or {key: KEY, value: VALUE}. Repeats are dropped.
[[nodiscard]] std::vector<Label> read_labels(const List& items, const Ownership& ownership);
/// A plan's labels as such items.
[[nodiscard]] List label_items(const OrderedMap<List>& labels);

[[nodiscard]] Strings label_values(const std::vector<Label>& labels, std::string_view key);

}  // namespace tutti
