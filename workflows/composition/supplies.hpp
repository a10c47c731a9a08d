#pragma once

#include <string>
#include <string_view>

#include "workflows/composition/attempt.hpp"

// What a Component or Blueprint node gives the manager, and later takes back: a blueprint and
// secrets. What was there before is never taken.

namespace tutti::composition {

/// The label on what a node has made. Its value is the instance's id.
inline constexpr std::string_view maker_label = "tutti-made-by";

/// `config` is a cloudify.datatypes.Blueprint. Uploads it unless it is there, and returns its id.
std::string supply_blueprint(Attempt& attempt, const Value& config);
/// How `config` differs from the blueprint that was supplied: "id", "archive", or not at all.
[[nodiscard]] Strings blueprint_changes(Attempt& attempt, const Value& config);
/// For an update. An uploaded blueprint cannot change, so a changed archive under the same id gets
/// that id with a suffix. Returns the id.
std::string supply_changed_blueprint(Attempt& attempt, const Value& config);
[[nodiscard]] std::string supplied_blueprint(const Attempt& attempt);

/// Sets those in the node's `secrets`.
void supply_secrets(Attempt& attempt);
/// The names of those that the node's `secrets` add, change or drop.
[[nodiscard]] Strings changed_secrets(const Attempt& attempt);

/// Releases the blueprints and secrets that this instance supplied before its node changed.
void release_outdated_supplies(Attempt& attempt);
/// Releases the blueprint and the secrets that this instance supplied.
void release_supplies(Attempt& attempt);

}  // namespace tutti::composition
