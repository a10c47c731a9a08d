#include "cli/client/blueprints.hpp"

#include <cctype>

#include "cli/local/setup.hpp"
#include "cli/views/diagnostics.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "engine/archive/archive.hpp"
#include "plugins/common/http_client.hpp"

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
void try_to_delete(Client& client, const std::string& path) {
  try {
    client.remove(path);
  } catch (const Error&) {
  }
}

}  // namespace

Package::Package(const Arguments& arguments)
    : source{arguments.path, arguments.main_file},
      archive{pack_folder(source.folder(),
                          daemon_url(arguments).empty() ? data_folder(arguments) : Path{})} {}

Upload::Upload(Client& client, const Package& package, const std::string& id)
    : client_{client}, package_{package}, path_{path_of("blueprints", id)} {
  try {
    // The API wants this name encoded twice.
    const Query query{{"application_file_name", url_encode(package.source.main_name())}};
    blueprint_ = client.upload(path_, query, package.archive);
  } catch (const Rejection& rejection) {
    throw Rejection{package.source.with_own_paths(rejection.diagnostics()), rejection.code()};
  }
}

Upload::~Upload() {
  if (!kept_) try_to_delete(client_, path_);
}

void Upload::print_warnings() const {
  if (!blueprint_["diagnostics"].is_list()) return;
  print_diagnostics(package_.source.with_own_paths(diagnostics_from(blueprint_["diagnostics"])));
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
      try_to_delete(client, path_of("blueprints", id));
    }
  }
}

Map typed_inputs(const GivenValues& given, const Value& blueprint) {
  return given.typed(
      [&](const std::string& name) { return text_of(blueprint["plan"]["inputs"][name]["type"]); });
}

}  // namespace tutti::cli
