#include "engine/tosca/artifacts.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/tosca/definitions.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

using reading::Location;

/// Where a path that is written in the file of `place` leads.
Path local_path(const std::string& path, const Item& place, const Context& context) {
  const Path folder = path.starts_with('/') ? context.package.file_of(place).root
                                            : place.unit().location.path.parent_path();
  return (folder / Path{path}.relative_path()).lexically_normal();
}

void locate(ArtifactDefinition& definition, std::string address, const Context& context) {
  const Location& location = definition.file.unit().location;
  std::string& file = definition.artifact.file;
  if (address.starts_with("file:")) address = reading::path_of_file_url(address);
  if (reading::is_url(address) || location.kind != Location::Kind::file) {
    file = reading::is_url(address) || location.kind == Location::Kind::bundled
               ? address
               : reading::join_url(location.id, address);
    return;
  }
  const Path path = local_path(address, definition.file, context);
  if (address.find('\0') != std::string::npos ||
      (location.root && !resolve_inside(*location.root, path)))
    return definition.file.error(
        fmt::format("the artifact '{}' lies outside the blueprint's folder", address));
  std::error_code ignored;
  definition.missing = !std::filesystem::exists(path, ignored);
  // Beside an upload, only whoever runs Tutti can have supplied a file that is not confined.
  const std::optional<Path>& upload = context.options.root;
  file = upload && !location.root
             ? path.string()
             : path.lexically_relative(upload ? std::filesystem::weakly_canonical(*upload, ignored)
                                              : context.package.main().root)
                   .string();
}

bool is_artifact_key(std::string_view key) {
  return is_among(key,
                  {"type", "file", "repository", "description", "metadata", "deploy_path",
                   "artifact_version", "version", "checksum", "checksum_algorithm", "properties"});
}

void read_properties(ArtifactDefinition& definition, const Type* type, const Item& written,
                     const Context& context) {
  Features features = type != nullptr ? type->features : Features{.complete = false};
  assign_features(features, written, context);
  for (const Item& entry : written.entries()) {
    if (is_artifact_key(entry.name())) continue;
    const Strings keys{"type", "file", "repository", "deploy_path", "properties"};
    if (is_2(entry) || nearest_name(entry.name(), keys) != nullptr) {
      entry.key().error(fmt::format("unknown key '{}'", entry.name()),
                        did_you_mean(entry.name(), keys));
      continue;
    }
    entry.key().tolerate(
        "artifact keys",
        fmt::format("'{}' is no key of an artifact, and is read as one of its properties",
                    entry.name()),
        "put it under 'properties'");
    assign(features.properties[entry.name()], entry, Role::property, context);
  }
  if (const std::string missing = missing_properties(features); !missing.empty())
    bend(written, "artifact properties",
         fmt::format("the artifact lacks the required {}", missing));
  definition.properties = std::move(features.properties);
  definition.artifact.properties = values_of(definition.properties);
}

ArtifactDefinition read_artifact(const Item& written, const Context& context) {
  ArtifactDefinition definition{.file = written};
  if (!written.is_map()) {
    definition.text = written.text().value_or("");
    if (!written) written.error(fmt::format("{} needs a file", written.subject()));
    if (!definition.text.empty() && !is_task(definition.text))
      locate(definition, definition.text, context);
    return definition;
  }
  Artifact& artifact = definition.artifact;
  const Type* type = context.catalog.find(
      Kind::artifact, is_2(written) ? written.required("type") : written["type"]);
  if (type != nullptr) {
    written.grow_plan(type->weight);
    artifact.type_hierarchy = type->hierarchy();
  }
  read_properties(definition, type, written, context);
  artifact.deploy_path = written["deploy_path"].text().value_or("");
  artifact.checksum = scalar_text(written["checksum"]).value_or("");
  artifact.checksum_algorithm = written["checksum_algorithm"].text().value_or("");
  if (!artifact.checksum.empty() && artifact.checksum_algorithm.empty())
    bend(written["checksum"], "checksum", "a checksum needs its 'checksum_algorithm'");

  // Properties can say all that there is to say, as of an image that a cloud holds.
  const bool described =
      !is_2(written) && std::any_of(definition.properties.begin(), definition.properties.end(),
                                    [](const auto& entry) { return entry.second.has_value(); });
  definition.file = described ? written["file"] : written.required("file");
  const Type* repository = context.catalog.find(Kind::repository, written["repository"]);
  if (const std::optional<std::string> file = definition.file.text()) {
    if (repository == nullptr || reading::is_url(*file)) {
      locate(definition, *file, context);
    } else if (std::string address = address_in(repository->written, *file);
               reading::is_url(address)) {
      locate(definition, std::move(address), context);
    } else {
      artifact.file = "https://" + address;
    }
  }
  return definition;
}

}  // namespace

void read_artifacts(Artifacts& artifacts, const Item& written, const Context& context) {
  for (const Item& item : written["artifacts"].is_list() ? named_items(written["artifacts"])
                                                         : written["artifacts"].members()) {
    if (!is_2(item) && item["type"] && has_only_keys(item, {"type", "description"})) {
      item.tolerate("placeholder artifact",
                    fmt::format("artifact '{}' has no file, and is left out", item.name()));
      continue;
    }
    artifacts.set(std::string{item.name()}, read_artifact(item, context));
  }
}

Implementation read_implementation(const Item& written, const Context& context) {
  Implementation implementation;
  if (!written.is_map() || written["file"]) {
    if (written && written.node()->scalar != "")
      implementation.artifacts.push_back(read_artifact(written, context));
    return implementation;
  }
  check_keys(written, {"primary", "dependencies", "timeout"}, {"operation_host"});
  if (const Item primary =
          written["dependencies"] ? written.required("primary") : written["primary"]) {
    implementation.artifacts.push_back(read_artifact(primary, context));
    for (const Item& item : written["dependencies"].items())
      implementation.artifacts.push_back(read_artifact(item, context));
  }
  implementation.timeout = written["timeout"].number();
  if (implementation.timeout == 0) implementation.timeout.reset();  // As Winery writes "none".

  if (implementation.timeout && !(*implementation.timeout > 0 && *implementation.timeout < 1e9))
    written["timeout"].error("'timeout' must be a positive number of seconds");
  implementation.host = written["operation_host"]
                            .one_of({"SELF", "HOST", "SOURCE", "TARGET", "ORCHESTRATOR"})
                            .value_or("");
  return implementation;
}

bool is_task(std::string_view text) {
  const auto is_word = [](std::string_view word, std::string_view signs) {
    return !word.empty() && std::all_of(word.begin(), word.end(), [&](char letter) {
      return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
             signs.find(letter) != std::string_view::npos;
    });
  };
  const std::size_t colon = text.find(':');
  return colon != std::string_view::npos && is_word(text.substr(0, colon), "_.") &&
         is_word(text.substr(colon + 1), "_");
}

Artifact use_artifact(const ArtifactDefinition& definition, const Context& context) {
  const Item& written = definition.file;
  if (definition.missing && written.report().is_news(written.node(), "missing")) {
    const std::string path = written.text().value_or("");
    const std::string hint =
        reading::is_file(local_path("/" + path, written, context)) && !contains(path, "..")
            ? "a path is relative to the file that states it"
            : reading::similar_file(local_path(path, written, context));
    const std::string message = fmt::format("the artifact '{}' was not found", path);
    if (context.package.is_csar) {
      written.error(message, hint);
    } else {
      written.warn(message, hint);
    }
  }
  return definition.artifact;
}

}  // namespace tutti::tosca
