#include "cli/client/changes.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "engine/archive/archive.hpp"

namespace tutti::cli {
namespace {

namespace fs = std::filesystem;

void collect_scripts(const Value& value, std::set<std::string>& scripts,
                     bool among_artifacts = false) {
  if (value.is_list()) {
    for (const Value& item : value.as_list()) collect_scripts(item, scripts, among_artifacts);
  } else if (value.is_map()) {
    for (const auto& [key, item] : value.as_map()) {
      const bool is_artifact = key == "artifacts" || among_artifacts;
      if ((key == "script_path" || (key == "file" && among_artifacts)) && item.is_string()) {
        scripts.insert(Path{item.as_string()}.lexically_normal().string());
      }
      collect_scripts(item, scripts, is_artifact);
    }
  }
}

/// The files of the archive `stored` that `folder` has with other content, or no longer has.
Strings altered_files(std::string_view stored, const Path& folder) {
  const TemporaryFolder before;
  unpack_archive(stored, before.path());
  Strings altered;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator{before.path()}) {
    if (!entry.is_regular_file()) continue;
    const Path name = entry.path().lexically_relative(before.path());
    if (!fs::is_regular_file(folder / name) || read_file(folder / name) != read_file(entry)) {
      altered.push_back(name.string());
    }
  }
  std::sort(altered.begin(), altered.end());
  return altered;
}

/// Plans are compared, not texts, so that a new comment is no change.
Changes blueprint_changes(Client& client, const Value& deployment, const Package& package) {
  const std::string& stored = deployment["blueprint_id"].as_string();
  if (package.is_stored_as(client, stored)) return {};
  Changes changes;
  const Value plan = plan_of(client, stored);
  const Upload candidate{client, package, new_blueprint_id(deployment["id"].as_string())};
  if (plan_of(client, candidate.id()) != plan) changes.material.emplace_back("the blueprint");

  std::set<std::string> scripts;
  collect_scripts(plan, scripts);
  const std::string archive = client.download(path_of("blueprints", stored) + "/archive");
  for (const std::string& file : altered_files(archive, package.source.folder())) {
    if (scripts.contains(file)) {
      changes.material.push_back("the script " + file);
    } else if (file != package.source.main_name()) {
      changes.other_files.push_back(file);
    }
  }
  return changes;
}

Strings differing(const Map& inputs, const Value& stored) {
  Strings names;
  for (const auto& [name, value] : inputs) {
    if (const Value* before = stored.find(name); before == nullptr || *before != value) {
      names.push_back(fmt::format("the input '{}'", name));
    }
  }
  return names;
}

Strings input_changes(Client& client, const Value& deployment, const Map& inputs) {
  if (differing(inputs, deployment["inputs"]).empty()) return {};
  // A stored value has its data type's defaults filled in, and a preview fills them in likewise.
  const Value preview =
      client.post(path_of("deployment-updates", deployment["id"].as_string()) + "/update/initiate",
                  Map{{"inputs", inputs}, {"preview", true}});
  return differing(preview["new_inputs"].as_map(), deployment["inputs"]);
}

}  // namespace

Changes find_changes(Client& client, const Value& deployment, const Package& package,
                     const GivenValues& given) {
  Changes changes = blueprint_changes(client, deployment, package);
  if (changes.material.empty()) {
    changes.material = input_changes(
        client, deployment, typed_inputs(client, given, deployment["blueprint_id"].as_string()));
  }
  return changes;
}

}  // namespace tutti::cli
