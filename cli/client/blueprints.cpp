#include "cli/client/blueprints.hpp"

#include <cctype>

#include <fmt/format.h>

#include "cli/views/diagnostics.hpp"
#include "core/digest.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "engine/archive/archive.hpp"
#include "plugins/common/http_client.hpp"
#include "storage/data_folder.hpp"

namespace tutti::cli {
namespace {

constexpr std::size_t suffix_length = 6;

/// A blueprint's id must begin with a letter, and has no more room than a deployment's. A bad name
/// is for the deployment's creation to report.
std::string id_prefix(const std::string& deployment) {
  std::string prefix = deployment.substr(0, 240);
  for (char& letter : prefix) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 &&
        !contains(std::string_view{"-_."}, {&letter, 1}))
      letter = '_';
  }
  return (std::isalpha(static_cast<unsigned char>(prefix[0])) != 0 ? "" : "for-") + prefix + "~";
}

/// One that is left behind does no harm, and goes with the deployment.
void try_to_delete(Client& client, const std::string& id) {
  try {
    client.remove(path_of("blueprints", id));
  } catch (const Error&) {
  }
}

/// Without any manager's data folder, which holds its key.
std::string pack_blueprint(const Path& folder) {
  if (is_data_folder(folder)) {
    throw invalid(fmt::format(
        "{} is a data folder, and its store and key would be uploaded with the blueprint: give "
        "the blueprint a folder of its own",
        std::filesystem::canonical(folder).string()));
  }
  return pack_folder(folder, is_data_folder);
}

}  // namespace

Package::Package(const Arguments& arguments)
    : source{arguments.path, arguments.main_file}, archive{pack_blueprint(source.folder())} {}

bool Package::is_stored_as(Client& client, const std::string& id) const {
  const Value stored =
      client.get(path_of("blueprints", id), {{"_include", "digest,main_file_name"}});
  return stored["digest"] == sha256_hex(archive) && stored["main_file_name"] == source.main_name();
}

Upload::Upload(Client& client, const Package& package, std::string id)
    : client_{client}, id_{std::move(id)} {
  try {
    // The API wants this name encoded twice.
    const Query query{{"application_file_name", url_encode(package.source.main_name())},
                      {"_include", "id,diagnostics"}};
    const Value reply = client.upload(path_of("blueprints", id_), query, package.archive);
    warnings_ = package.source.with_own_paths(diagnostics_from(reply["diagnostics"]));
  } catch (const Rejection& rejection) {
    throw Rejection{package.source.with_own_paths(rejection.diagnostics()), rejection.code()};
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::conflict) throw;
    if (!package.is_stored_as(client, id_)) {
      throw conflict(
          fmt::format("blueprint '{}' exists, with other content: choose another id, or delete it "
                      "with 'tutti blueprints delete'",
                      id_));
    }
    kept_ = true;
  }
}

Upload::~Upload() {
  if (!kept_) try_to_delete(client_, id_);
}

void Upload::print_warnings() const {
  print_diagnostics(warnings_);
}

std::string new_blueprint_id(const std::string& deployment) {
  return id_prefix(deployment) + random_text(suffix_length);
}

void delete_unused_blueprints(Client& client, const std::string& deployment) {
  const std::string prefix = id_prefix(deployment);
  for (const Value& blueprint :
       client.list("/blueprints", {{"_search", prefix}, {"_include", "id"}})) {
    const std::string& id = blueprint["id"].as_string();
    if (id.starts_with(prefix) && id.size() == prefix.size() + suffix_length) {
      try_to_delete(client, id);
    }
  }
}

Value plan_of(Client& client, const std::string& blueprint_id) {
  return std::move(
      client.get(path_of("blueprints", blueprint_id), {{"_include", "plan"}}).as_map().at("plan"));
}

std::string type_of(const Value& declaration) {
  const std::string item_type = text_of(declaration["item_type"]);
  return item_type.empty() ? text_of(declaration["type"]) : "list " + item_type;
}

Map typed_inputs(Client& client, const GivenValues& given, const std::string& blueprint_id) {
  std::optional<Value> fetched;
  const auto plan = [&]() -> const Value& {
    if (!fetched) fetched = plan_of(client, blueprint_id);
    return *fetched;
  };
  return given.typed([&](const std::string& name) { return type_of(plan()["inputs"][name]); },
                     [&] { return text_of(plan()["version"]["raw"]).starts_with("tosca"); });
}

}  // namespace tutti::cli
