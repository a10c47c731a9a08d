#include "engine/tosca/imports.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "embedded/tosca_types.hpp"
#include "engine/archive/csar.hpp"
#include "engine/reading/versioned_text.hpp"
#include "engine/tosca/profiles.hpp"

namespace tutti::tosca {
namespace {

using reading::ImportError;
using reading::Location;
using reading::version_key;

constexpr std::string_view normative_id = "TOSCA";
constexpr std::string_view aiorchestra = "aiorchestra";

/// Nothing, and reported, if the file names no version that is known.
std::optional<int> read_version(const Item& top) {
  const Item written = top[version_key];
  const Unit* importer = top.unit().importer;
  if (!top.expect(Value::Kind::map)) return std::nullopt;
  if (!written) {
    const std::string message = fmt::format("the file does not name its {}", version_key);
    const int likely = importer != nullptr                    ? importer->version
                       : top["service_template"].is_written() ? v2_0
                                                              : v1_3;
    const std::string hint = fmt::format("begin it with '{}: {}'", version_key, dialect_of(likely));
    if (importer == nullptr || likely == v2_0) {
      top.error(message, hint);
      return std::nullopt;
    }
    top.tolerate("no version", message, hint);
    return likely;
  }
  const std::optional<std::string> name = written.text();
  const std::optional<int> version = name ? version_named(*name) : std::nullopt;
  if (name && !version) {
    written.error(fmt::format("unknown TOSCA version '{}'", *name),
                  fmt::format("the versions are {} to {}, and {}", dialect_of(v1_0),
                              dialect_of(v1_3), dialect_of(v2_0)));
  } else if (version && top.node()->entries.front().name != version_key) {
    // Only the conformance tests of these two versions insist.
    const std::string message = fmt::format("'{}' must be the first key", version_key);
    if (importer == nullptr && (*version == v1_0 || *version == v2_0)) {
      written.key().error(message);
    } else {
      written.key().tolerate("late version", message);
    }
  }
  return version;
}

void check_metadata(const Item& metadata) {
  if (is_2(metadata)) return;
  for (const auto* key : {"template_name", "template_author"})
    static_cast<void>(scalar_text(metadata[key]));
  const Item version = metadata["template_version"];
  if (scalar_text(version).value_or("0").find_first_of("0123456789") == std::string::npos)
    version.error("'template_version' must be a version, such as 1.0.0");
}

void check_top_level(const Item& top) {
  const std::size_t errors = top.report().error_count();
  check_keys(top,
             {version_key, "dsl_definitions", "repositories", "imports", "artifact_types",
              "data_types", "capability_types", "interface_types", "relationship_types",
              "node_types", "group_types", "policy_types"},
             {"topology_template", "namespace", "tosca_default_namespace", "template_name",
              "template_author", "template_version"},
             {"service_template", "profile", "functions"});
  if (top.report().error_count() > errors) top.report().lacks_definitions = true;
  check_metadata(top["metadata"]);
  if (!is_2(top)) return;
  for (const Item& block : section(top["dsl_definitions"])) {
    if (!block) block.error(fmt::format("'{}' needs a value", block.name()));
  }
  if (top["profile"].text() && top["service_template"].is_written())
    top["service_template"].key().error(
        "a file that defines a profile cannot have a service template");
}

/// An import is a string or a map, and in 1.x may stand under a name.
Item without_name(const Item& import) {
  if (is_2(import) || !import.is_map() || import.node()->entries.size() != 1) return import;
  const Item named = import.entries().front();
  return named.name() == "file" && named.is_string() ? import : named;
}

/// How other orchestrators' templates ask for the types that are always there.
bool names_normative_types(std::string_view import) {
  return import == "<normative-types.yml>" || import.starts_with("tosca-normative-types:");
}

class Loader {
 public:
  Loader(reading::Files& files, const ParseOptions& options)
      : files_{files}, options_{options}, profiles_{files.main().location, options} {}

  Package load() {
    Unit& main = files_.main();
    const Item top{main, main.root};
    const std::optional<int> version = read_version(top);
    if (!version) throw reading::Report::GaveUp{};
    main.version = *version;
    const std::optional<Csar> csar = find_csar(main.location.path, options_.root);
    const Path root = csar ? csar->root : options_.root.value_or(main.location.script_folder);
    add_file(main, std::filesystem::weakly_canonical(root));
    package_.is_csar = options_.packaged || (csar && options_.root);
    if (csar) {
      for (const std::string& other : csar->other_definitions)
        follow(top[version_key], [&] { return locate_path("/" + other, top); });
    } else if (options_.packaged) {
      check_lone_entry(top);
    }
    // By position, because the list grows meanwhile.
    std::size_t next = 0;
    while (next < package_.files.size()) load_imports_of(next++);
    return std::move(package_);
  }

 private:
  static void check_lone_entry(const Item& top) {
    if (is_2(top) || top.unit().location.path.filename() == "blueprint.yaml") return;
    if (version_of(top) == v1_0) {
      top[version_key].error("a CSAR of version 1.0 needs TOSCA-Metadata/TOSCA.meta",
                             "add that file, or name the archive's main file");
    } else if (!top["metadata"]["template_name"] || !top["metadata"]["template_version"]) {
      top[version_key].tolerate(
          "unnamed CSAR",
          "a CSAR without TOSCA.meta needs 'template_name' and 'template_version' in its metadata");
    }
  }

  void add_file(const Unit& unit, const Path& root) {
    package_.files.push_back({.top = Item{unit, unit.root}, .root = root});
    loaded_.set(unit.location.id, unit.order);
    check_top_level(package_.files.back().top);
  }

  std::size_t normative_types() {
    if (package_.normative) return *package_.normative;
    const Unit& main = files_.main();
    Unit unit{.report = main.report,
              .order = package_.files.size(),
              .location = reading::bundled(normative_id, main.location),
              .version = v1_3,
              .base_types = true};
    unit.root = files_.read(unit, reading::text_for_version(embedded::tosca_types(),
                                                            main.version / 10, main.version % 10));
    add_file(files_.add(unit, package_.main().top), {});
    return *(package_.normative = unit.order);
  }

  void load_imports_of(std::size_t importer) {
    const Item top = package_.files[importer].top;
    if (!is_2(top)) normative_types();
    const std::size_t errors = top.report().error_count();
    for (const Item& entry : top["imports"].items()) {
      const Item import = without_name(entry);
      const std::optional<std::size_t> file = load_import(import);
      const Item prefix = import[is_2(top) ? "namespace" : "namespace_prefix"];
      if (file) package_.files[importer].imports.push_back({*file, prefix.text().value_or("")});
    }
    if (top.report().error_count() > errors) top.report().lacks_definitions = true;
  }

  std::optional<std::size_t> load_import(const Item& import) {
    Item written = import;
    if (import.is_map()) {
      check_keys(import, {"repository"}, {"file", "namespace_prefix", "namespace_uri"},
                 {"url", "profile", "namespace"});
      if (import["profile"]) return load_profile(import);
      written = import.required(is_2(import) ? "url" : "file");
    } else if (!import) {
      import.error("an import needs a file");
    }
    const std::optional<std::string> address = written.text();
    if (!address || names_normative_types(*address)) return std::nullopt;
    const Item repository = import["repository"];
    return follow(written, [&] {
      return locate(repository ? through(repository, *address) : *address, written);
    });
  }

  std::optional<std::size_t> load_profile(const Item& import) {
    const Item written = import["profile"];
    if (import["url"] || import["repository"])
      written.key().error("an import names a profile or a url, not both");
    const std::optional<std::string> name = written.text();
    if (!name) return std::nullopt;
    if (is_simple_profile(*name) && !options_.import_map.contains(*name)) return normative_types();
    return follow(written, [&] { return profiles_.locate(*name); });
  }

  /// Only a repository of a file that is loaded already can serve an import.
  [[nodiscard]] std::string through(const Item& repository, const std::string& file) const {
    const std::string name = repository.text().value_or("");
    if (reading::is_url(file)) {
      bend(repository, "repository with a URL",
           "an import with a full URL cannot name a repository");
      return file;
    }
    if (const Item own = package_.file_of(repository).top["repositories"][name])
      return address_in(own, file);
    for (const File& other : package_.files) {
      if (const Item found = other.top["repositories"][name]) return address_in(found, file);
    }
    throw ImportError{fmt::format("unknown repository '{}'", name),
                      "define it under 'repositories'"};
  }

  [[nodiscard]] bool has_library(std::string_view name) const {
    return std::any_of(options_.libraries.begin(), options_.libraries.end(),
                       [&](const TypeLibrary& library) { return library.plugin == name; });
  }

  [[nodiscard]] Location locate(const std::string& address, const Item& written) const {
    const Location& importer = written.unit().location;
    if (const Path* file = options_.import_map.find(address))
      return reading::locate_mapped(address, *file, importer);
    const bool types_file = Path{address}.filename() == "types.yaml" && has_library(aiorchestra);
    const bool names_library = types_file && contains(address, aiorchestra);
    if (address.starts_with("plugin:")) {
      if (contains(address, aiorchestra) && has_library(aiorchestra))
        return reading::bundled(aiorchestra, importer);
      throw ImportError{fmt::format("'{}' is no bundled library of TOSCA types", address),
                        "there is plugin:aiorchestra"};
    }
    if (address.starts_with("file:"))
      return locate_path(reading::path_of_file_url(address), written);
    if (reading::is_url(address))
      return names_library ? reading::bundled(aiorchestra, importer)
                           : reading::locate_url(address, importer, options_);
    if (importer.kind == Location::Kind::url)
      return locate(reading::join_url(importer.id, address), written);
    try {
      return locate_path(address, written);
    } catch (const ImportError& error) {
      // That library's own examples reach it as ../types.yaml, which an upload leaves behind.
      if (!names_library &&
          !(types_file && contains(written.node()->source->text(), "tosca.nodes.openstack.")))
        throw;
      written.warn(fmt::format("{}, so the bundled OpenStack types are used", error.what()),
                   "import them as plugin:aiorchestra");
      return reading::bundled(aiorchestra, importer);
    }
  }

  [[nodiscard]] Location locate_path(std::string path, const Item& written) const {
    const Location& importer = written.unit().location;
    if (path.starts_with('/') && (importer.root || !reading::is_file(path))) {
      const Path file = package_.file_of(written).root / Path{path}.relative_path();
      path = file.lexically_relative(importer.path.parent_path()).string();
    }
    if (std::optional<Location> file = reading::find_file(path, importer)) return *file;
    throw reading::missing_file(path, importer);
  }

  /// The file at the place that `locate` gives, loaded once. Nothing after an error.
  template <typename Locate>
  std::optional<std::size_t> follow(const Item& written, const Locate& locate) {
    Unit unit{.report = &written.report(),
              .order = package_.files.size(),
              .importer = &written.unit(),
              .import = written.place()};
    try {
      unit.location = locate();
      if (const std::size_t* loaded = loaded_.find(unit.location.id)) return *loaded;
      unit.root = files_.read(unit);
    } catch (const ImportError& error) {
      written.error(error.what(), error.hint());
    } catch (const Error& error) {
      written.error(fmt::format("cannot import '{}': {}", unit.location.name, error.what()));
    }
    const std::optional<int> version =
        unit.root != nullptr ? read_version(Item{unit, unit.root}) : std::nullopt;
    if (!version) return std::nullopt;
    unit.version = *version;
    const Path inherited = package_.file_of(written).root;
    const bool profile = written.name() == "profile" && !unit.location.root;
    add_file(files_.add(unit, written), profile ? unit.location.path.parent_path() : inherited);
    return unit.order;
  }

  reading::Files& files_;
  const ParseOptions& options_;
  Profiles profiles_;
  Package package_;
  OrderedMap<std::size_t> loaded_;
};

}  // namespace

Package load_package(reading::Files& files, const ParseOptions& options) {
  return Loader{files, options}.load();
}

std::string address_in(const Item& repository, const std::string& file) {
  const std::string url =
      (repository.is_map() ? repository["url"] : repository).text().value_or("");
  const bool joined = url.empty() || url.ends_with('/');
  return url + (joined ? "" : "/") + file.substr(file.starts_with('/') ? 1 : 0);
}

}  // namespace tutti::tosca
