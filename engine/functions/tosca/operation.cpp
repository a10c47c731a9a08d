#include "engine/functions/tosca/operation.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/functions/look_up.hpp"
#include "engine/functions/tosca/path.hpp"

namespace tutti {

std::string operation_name(std::string_view interface, std::string_view operation) {
  const std::string last = ascii_lower(interface.substr(interface.find_last_of(".:") + 1));
  if (last == "standard") interface = "Standard";
  if (last == "configure") interface = "Configure";
  return fmt::format("{}.{}", interface, operation);
}

std::vector<AttributePlace> places_of(Evaluator& evaluator, const Parties& parties, KeyPath path) {
  if (path.size() < 2) throw invalid("an attribute is named as [SELF, NAME]");
  const PathEnd end = follow_path(evaluator, parties, path, Sought::attribute).value_or(PathEnd{});
  std::vector<AttributePlace> places;
  for (const Entity& entity : end.entities) {
    if (entity.owner.instance == nullptr) continue;
    places.push_back({entity.owner.instance->id, entity.storage()});
    for (const Value& key : end.rest) places.back().path.push_back(key_text(key));
  }
  return places;
}

std::string ArtifactUse::path() const {
  if (!location.empty()) return location;
  const std::string_view file = artifact->file;
  const std::string_view path = contains(file, "://") ? file.substr(0, file.find('?')) : file;
  return std::string{path.substr(path.rfind('/') + 1)};
}

ArtifactUse artifact_use(const Entity& entity, KeyPath rest) {
  const std::string name = key_text(rest.front());
  const auto& artifacts = entity.owner.node->artifacts;
  ArtifactUse use{artifacts.find(name)};
  if (use.artifact == nullptr) {
    throw with_hint(fmt::format("node '{}' has no artifact '{}'", entity.owner.node->name, name),
                    did_you_mean(name, artifacts.keys()));
  }
  if (rest.size() > 1 && rest[1].is_string() && rest[1] != Value{"LOCAL_FILE"}) {
    use.location = rest[1].as_string();
    use.remove = rest.back() == Value{true};
  }
  return use;
}

std::vector<ArtifactUse> artifacts_used(Evaluator& evaluator, const Parties& parties,
                                        const Value& value) {
  std::vector<ArtifactUse> uses;
  for_each_call(value, [&](const Call& call) {
    if (call.name != "tosca.get_artifact") return;
    const Value path = evaluator.evaluate(call.arguments, parties);
    const PathEnd end =
        follow_path(evaluator, parties, path.as_list(), Sought::artifact).value_or(PathEnd{});
    for (const Entity& entity : end.entities) uses.push_back(artifact_use(entity, end.rest));
  });
  return uses;
}

}  // namespace tutti
