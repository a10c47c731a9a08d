#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/functions/key_path.hpp"
#include "engine/model/plan.hpp"

// What a running operation shares with the functions: where its outputs go, and which files its
// inputs name.

namespace tutti {

class Evaluator;
struct Entity;
struct Parties;

/// Beside an entity's attributes: its outputs, by operation and name.
inline constexpr const char* operation_outputs_key = "tosca.outputs";

/// The full name, however the normative interfaces are spelt: "Standard.create".
[[nodiscard]] std::string operation_name(std::string_view interface, std::string_view operation);

/// A place in an instance's runtime properties.
struct AttributePlace {
  std::string instance;
  Strings path;
};

/// Where the attributes are kept that `path` names, as `get_attribute` would read it. Throws Error.
[[nodiscard]] std::vector<AttributePlace> places_of(Evaluator& evaluator, const Parties& parties,
                                                    KeyPath path);

/// One call of `get_artifact`.
struct ArtifactUse {
  const Artifact* artifact = nullptr;
  std::string location;  ///< Where the file is wanted; empty for the operation's own folder.
  bool remove = false;   ///< From there, once the operation has ended.

  /// The call's result.
  [[nodiscard]] std::string path() const;
};

/// `rest` is [ARTIFACT], or 1.x's [ARTIFACT, LOCATION, REMOVE]. Throws Error.
[[nodiscard]] ArtifactUse artifact_use(const Entity& entity, KeyPath rest);

/// Those anywhere in `value`. Throws Error.
[[nodiscard]] std::vector<ArtifactUse> artifacts_used(Evaluator& evaluator, const Parties& parties,
                                                      const Value& value);

}  // namespace tutti
