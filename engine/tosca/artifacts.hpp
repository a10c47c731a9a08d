#pragma once

#include <string_view>

#include "engine/tosca/catalog.hpp"

namespace tutti::tosca {

/// Adds the `artifacts` of a node type or a template, each in place of the one of its name.
void read_artifacts(Artifacts& artifacts, const Item& written, const Context& context);

[[nodiscard]] Implementation read_implementation(const Item& written, const Context& context);

/// Whether an implementation is "module:function", which names an executor and no file.
[[nodiscard]] bool is_task(std::string_view text);

/// The artifact as it goes into a plan. A file that is missing is reported now that it is used.
[[nodiscard]] Artifact use_artifact(const ArtifactDefinition& definition, const Context& context);

}  // namespace tutti::tosca
