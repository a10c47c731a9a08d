#include "workflows/manager/blueprint_service.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/digest.hpp"
#include "engine/archive/archive.hpp"
#include "engine/archive/rules.hpp"
#include "workflows/fleet/plugin_imports.hpp"
#include "workflows/manager/names.hpp"
#include "workflows/manager/parse_options.hpp"

namespace tutti {
namespace {

constexpr const char* invalid_blueprint = "invalid_blueprint_error";

/// Gives the user's mistakes in `step` the code that clients look for.
template <typename Step>
auto reading_archive(const Step& step) {
  try {
    return step();
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::unavailable) throw;
    throw invalid(error.what(), invalid_blueprint);
  }
}

}  // namespace

struct BlueprintService::Unpacked {
  TemporaryFolder folder;
  std::string archive_type;
  std::string main_file;
  Plan plan;
  Diagnostics warnings;
  std::vector<Key> plugins;
};

BlueprintService::Unpacked BlueprintService::read(const Caller& caller,
                                                  const UploadRequest& request) const {
  const auto type = archive_type(request.archive);
  if (!type) {
    throw invalid("a blueprint must come as a zip, tar, tar.gz or tar.bz2 archive",
                  invalid_blueprint);
  }
  TemporaryFolder folder = reading_archive([&] { return folders_.unpack(request.archive); });
  const Path root = std::filesystem::canonical(folder.path());
  const Path main_file = reading_archive([&] { return find_main_file(root, request.main_file); });

  ParseOptions options = parse_options(imports_, registry_, folders_.imports());
  options.root = root;
  options.packaged = request.main_file.empty();
  options.find_blueprint = [&](const std::string& id) -> std::optional<Path> {
    const auto imported = store_.blueprints.find(caller.usable(), id);
    if (!imported) return std::nullopt;
    return folders_.blueprint(*imported) / imported->main_file;
  };
  PluginImports plugins{store_, caller.usable(), main_file};
  options.find_plugin = [&](const std::string& import) { return plugins.find(import); };
  ParseResult parsed = parse_blueprint(main_file, options);
  if (!parsed.plan) throw Rejection{std::move(parsed.diagnostics), invalid_blueprint};
  return {std::move(folder),
          *type,
          main_file.lexically_relative(root).string(),
          std::move(*parsed.plan),
          std::move(parsed.diagnostics),
          plugins.used()};
}

Diagnostics BlueprintService::validate(const Caller& caller, const UploadRequest& request) const {
  return read(caller, request).warnings;
}

UploadedBlueprint BlueprintService::upload(const Caller& caller, const UploadRequest& request) {
  check_id("blueprint id", request.id);
  BlueprintRecord blueprint{.id = request.id, .ownership = caller.ownership(request.visibility)};
  if (store_.blueprints.find(caller.tenant, request.id)) {
    throw conflict(fmt::format("blueprint '{}' already exists", request.id));
  }
  auto [folder, type, main_file, plan, warnings, plugins] = read(caller, request);
  List labels = label_items(plan.blueprint_labels);
  labels.insert(labels.end(), request.labels.begin(), request.labels.end());
  blueprint.labels = read_labels(labels, blueprint.ownership);
  blueprint.main_file = main_file;
  blueprint.description = plan.description;
  blueprint.archive_type = type;
  blueprint.digest = sha256_hex(request.archive);
  blueprint =
      store_.blueprints.add(std::move(blueprint), std::move(plan), request.archive, plugins);
  folders_.keep(folder, blueprint);
  return {std::move(blueprint), std::move(warnings)};
}

std::string BlueprintService::download(const std::string& url, std::stop_token stop) const {
  if (imports_.offline) throw invalid(fmt::format("cannot fetch {} while offline", url));
  FetchOptions options = fetch_options(imports_);
  options.max_size = max_archive_size;
  options.stop = std::move(stop);
  return fetch_url(url, options);
}

void BlueprintService::remove(const Caller& caller, const std::string& id, bool force) {
  const BlueprintRecord blueprint = store_.blueprints.get(caller.reach(), id);
  store_.blueprints.remove(blueprint, force);
  folders_.remove_blueprint(blueprint);
}

}  // namespace tutti
