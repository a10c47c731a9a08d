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
/// Deletes it if a node uploaded it and nothing needs it any more.
void release_blueprint(Attempt& attempt, const std::string& id);

/// Sets those in the node's `secrets`.
void supply_secrets(Attempt& attempt);

/// Releases the blueprint and the secrets that this instance supplied.
void release_supplies(Attempt& attempt);

}  // namespace tutti::composition
