#include "plugins/artifact/bundle.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/script/resource.hpp"

namespace tutti::artifact {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_bundle_size = std::size_t{256} << 20;

std::string base_name(std::string_view file) {
  if (contains(file, "://")) file = file.substr(0, file.find('?'));
  while (file.ends_with('/')) file.remove_suffix(1);
  return std::string{file.substr(file.rfind('/') + 1)};
}

class Gatherer {
 public:
  Gatherer(OperationContext& context, const std::optional<AddressPolicy>& policy)
      : context_{context}, policy_{policy} {}

  Bundle bundle;

  /// Returns its name in the folder.
  std::string add(const ArtifactInfo& artifact) {
    std::string name = base_name(artifact.file);
    if (name.empty() || name == "." || name == "..") {
      throw invalid(fmt::format("an artifact must name a file, not '{}'", artifact.file));
    }
    if (const std::string* earlier = sources_.find(name)) {
      if (*earlier == artifact.file) return name;
      throw invalid(fmt::format("'{}' and '{}' have the same name, and must go into one folder",
                                *earlier, artifact.file));
    }
    sources_.set(name, artifact.file);
    const bool is_url = contains(artifact.file, "://");
    if (!is_url && fs::is_directory(locate(artifact.file))) {
      add_folder(artifact.file, name);
      return name;
    }
    ScriptFile file =
        is_url ? read_script_file(context_, artifact.file, policy_)
               : ScriptFile{artifact.file, name, read_file(locate(artifact.file), max_bundle_size)};
    check_sum(artifact, file);
    if (bundle.files.empty()) bundle.title = file.title;
    add_file(name, std::move(file.content));
    return name;
  }

  /// An image, a download or a name in some registry is not worth fetching unless it is asked for.
  bool is_at_hand(const ArtifactInfo& artifact) {
    const auto is_image = [](const std::string& type) {
      return contains(type, "Deployment.Image");
    };
    const std::string* namesake = sources_.find(base_name(artifact.file));
    if (artifact.file.empty() || contains(artifact.file, "://") ||
        (namesake != nullptr && *namesake != artifact.file) ||
        std::ranges::any_of(artifact.type_hierarchy, is_image)) {
      return false;
    }
    try {
      return fs::exists(locate(artifact.file));
    } catch (const Error&) {
      return false;
    }
  }

 private:
  /// Only a profile that the operator supplies can give an absolute path.
  Path locate(const std::string& file) {
    return file.starts_with('/') ? Path{file} : context_.resource(file);
  }

  void add_file(std::string name, std::string content) {
    size_ += content.size();
    if (size_ > max_bundle_size) {
      throw invalid(
          fmt::format("the operation's files take more than {} MiB", max_bundle_size >> 20));
    }
    bundle.files.push_back({std::move(name), std::move(content)});
  }

  void add_folder(const std::string& path, const std::string& name) {
    const Path folder = locate(path);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator{folder}) {
      if (!entry.is_regular_file()) continue;
      const Path inside = entry.path().lexically_relative(folder);
      add_file(name / inside, read_file(locate(path / inside), max_bundle_size));
    }
  }

  void check_sum(const ArtifactInfo& artifact, const ScriptFile& file) {
    if (artifact.checksum.empty()) return;
    if (replace_all(ascii_lower(artifact.checksum_algorithm), "-", "") != "sha256") {
      context_.log(LogLevel::warning,
                   fmt::format("the checksum of {} is not checked: only SHA-256 is", file.title));
    } else if (const std::string sum = sha256_hex(file.content);
               sum != ascii_lower(artifact.checksum)) {
      throw invalid(
          fmt::format("{} has the checksum {}, not {}", file.title, sum, artifact.checksum));
    }
  }

  OperationContext& context_;
  const std::optional<AddressPolicy>& policy_;
  OrderedMap<std::string> sources_;
  std::size_t size_ = 0;
};

void add_place(Map& variables, const std::string& prefix, InstanceContext& instance,
               ModelContext& model) {
  // A list that no variable could hold is left out, so that a large deployment can still run.
  constexpr std::size_t longest = 100'000;
  variables.set(prefix + "NODE", instance.node().name);
  variables.set(prefix + "INSTANCE", instance.id());
  if (std::string all = join(model.siblings(instance), ","); all.size() <= longest) {
    variables.set(prefix + "INSTANCES", std::move(all));
  }
  variables.set(prefix + "HOST", model.hosting_node(instance));
}

void add_capability(Map& variables, const CapabilityInfo& capability, const std::string& target) {
  variables.set("TARGET_CAPABILITY_NAMES", capability.name);
  if (capability.name.empty()) return;
  for (const std::string& infix : {std::string{}, capability.name + "_"}) {
    variables.set(fmt::format("TARGET_CAPABILITY_{}TYPE", infix), capability.type);
    for (const auto& [name, value] : capability.properties) {
      variables.set(fmt::format("TARGET_CAPABILITY_{}PROPERTY_{}", infix, name), value);
    }
    for (const auto& [name, value] : capability.attributes) {
      variables.set(fmt::format("TARGET_CAPABILITY_{}{}_ATTRIBUTE_{}", infix, target, name), value);
    }
  }
}

}  // namespace

Bundle gather_files(OperationContext& context, const Implementation& implementation,
                    const std::optional<AddressPolicy>& fetch_policy) {
  Gatherer gatherer{context, fetch_policy};
  Bundle& bundle = gatherer.bundle;
  for (const ArtifactInfo& artifact : implementation.artifacts) {
    gatherer.add(artifact);
    if (bundle.title.empty())
      throw invalid(fmt::format("'{}' is a folder, and cannot be run", artifact.file));
  }
  if (bundle.files.empty()) throw invalid("the operation has no artifact to run");
  for (const ArtifactInfo& artifact : implementation.requested) {
    const std::string name = gatherer.add(artifact);
    if (!artifact.deploy_path.empty())
      bundle.copies.push_back({name, artifact.deploy_path, artifact.remove});
  }
  for (const ArtifactInfo& artifact : model_of(context).artifacts(context.instance())) {
    const bool deploys =
        !artifact.deploy_path.empty() && context.operation().name == "Standard.create";
    if (!deploys && !gatherer.is_at_hand(artifact)) continue;
    const std::string& name = bundle.names.set(artifact.name, gatherer.add(artifact));
    if (deploys) bundle.copies.push_back({name, artifact.deploy_path});
  }
  return std::move(bundle);
}

Map context_variables(OperationContext& context) {
  ModelContext& model = model_of(context);
  Map variables{{"DEPLOYMENT_ID", context.execution().deployment_id}};
  if (context.source() == nullptr) {
    add_place(variables, "", context.instance(), model);
    return variables;
  }
  for (const auto& [end, instance] :
       {std::pair{"SOURCE", context.source()}, {"TARGET", context.target()}}) {
    add_place(variables, fmt::format("{}_", end), *instance, model);
    variables.set(end, instance->id());
    variables.set(fmt::format("{}S", end), variables.get(fmt::format("{}_INSTANCES", end)));
  }
  add_capability(variables, model.relationship().capability, context.target()->id());
  return variables;
}

}  // namespace tutti::artifact
