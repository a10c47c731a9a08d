#include "engine/cloudify/imports.hpp"

#include <optional>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/cloudify/library/base_types.hpp"
#include "engine/cloudify/location.hpp"

namespace tutti::cloudify {
namespace {

using reading::blueprint_scheme;

constexpr int latest_minor_version = 5;

std::optional<int> minor_version_of(const Item& version) {
  const std::optional<std::string> name = version.text();
  if (!name) return std::nullopt;
  for (int minor = 0; minor <= latest_minor_version; ++minor) {
    if (*name == fmt::format("{}{}", version_prefix, minor)) return minor;
  }
  version.error(
      fmt::format("unknown DSL version '{}'", *name),
      fmt::format("the versions are {0}0 to {0}{1}", version_prefix, latest_minor_version));
  return std::nullopt;
}

bool check_top_level(const Item& file) {
  // The last two are what Cloudify adds to a blueprint as it stores it. They are worked out anew.
  return file.expect_keys({version_key,
                           "description",
                           "metadata",
                           "imports",
                           "dsl_definitions",
                           "inputs",
                           "plugins",
                           "data_types",
                           "node_types",
                           "relationships",
                           "node_templates",
                           "policy_types",
                           "policy_triggers",
                           "groups",
                           "policies",
                           "workflows",
                           "outputs",
                           "capabilities",
                           "labels",
                           "blueprint_labels",
                           "deployment_settings",
                           "resource_tags",
                           "imported_blueprints",
                           "namespaces_mapping"});
}

int read_main_version(const Item& file) {
  // First, so that a file in another language gets one error rather than one for each section.
  std::optional<int> minor = minor_version_of(file[version_key]);
  if (file[version_key] && !minor) throw Report::GaveUp{};
  if (!check_top_level(file)) throw Report::GaveUp{};
  minor = minor_version_of(file[version_key]);
  if (!file[version_key]) {
    file.error(
        fmt::format("the main file does not name its {}", version_key),
        fmt::format("begin it with '{}: {}{}'", version_key, version_prefix, latest_minor_version));
  }
  if (!minor) throw Report::GaveUp{};
  return *minor;
}

void check_definitions(const Item& definitions) {
  if (definitions.since(2).kind() != Value::Kind::list) definitions.expect(Value::Kind::map);
}

/// False, and reported, if it is later than the main file's.
bool check_imported_version(const Item& version) {
  const int main = version.report().minor_version;
  if (minor_version_of(version).value_or(main) <= main) return true;
  version.error(
      fmt::format("an import cannot be of a later DSL version than the main file, which is {}{}",
                  version_prefix, main));
  return false;
}

bool defines_base_types(const Unit& unit) {
  return Item{unit, unit.root}["node_types"]["cloudify.nodes.Root"].is_written();
}

/// "ns--a.yaml" is "ns" and "a.yaml".
std::pair<std::string, std::string> split_namespace(const std::string& import) {
  const std::size_t at = import.rfind(namespace_separator);
  if (at == std::string::npos) return {{}, import};
  std::string name_space = import.substr(0, at);
  if (contains(name_space, namespace_separator)) {
    throw ImportError{
        fmt::format("the namespace '{}' cannot hold '{}'", name_space, namespace_separator)};
  }
  return {std::move(name_space), import.substr(at + namespace_separator.size())};
}

/// Each round of such a cycle would add to the namespace, so it would never end.
void refuse_endless_cycle(const Unit& unit) {
  for (const Unit* above = unit.importer; above != nullptr; above = above->importer) {
    if (above->location.id == unit.location.id && above->name_space != unit.name_space) {
      throw ImportError{fmt::format("{} imports itself under a namespace", unit.location.name)};
    }
  }
}

}  // namespace

void Imports::load() {
  Unit& main = files_.main();
  const Item file{main, main.root};
  report_.minor_version = read_main_version(file);
  check_definitions(file["dsl_definitions"]);
  main.base_types = defines_base_types(main);
  loaded_.emplace(main.location.id, "");
  // By position, because the list grows meanwhile.
  std::size_t next = 0;
  while (next < units().size()) load_imports_of(units()[next++]);
}

void Imports::load_imports_of(const Unit& importer) {
  OrderedMap<Item> listed;
  const Item imports = Item{importer, importer.root}["imports"];
  if (!imports.expect(Value::Kind::list)) report_.lacks_definitions = true;
  for (const Item& entry : imports.items()) {
    Item written = entry;
    Item properties;
    std::optional<std::string> import;
    if (entry.is_map() && entry.members().size() == 1) {
      properties = entry.members().front();
      written = properties.key();
      import = written.name();
    } else {
      import = entry.text();
    }
    if (properties.is_string() && !contains(written.name(), ":")) {
      written.error("a space after the ':' makes this import a map",
                    fmt::format("write {}:{}", written.name(), properties.text().value_or("")));
      import.reset();
    }
    if (!import) {
      report_.lacks_definitions = true;
    } else if (const Item* earlier = listed.find(*import)) {
      written.error(fmt::format("'{}' is imported twice", *import), {},
                    {earlier->note("first imported here")});
    } else {
      listed.set(*import, written);
      load_import(written, *import, properties);
    }
  }
}

void Imports::load_import(const Item& written, const std::string& import, const Item& properties) {
  const Unit& importer = written.unit();
  Unit unit{.report = &report_,
            .order = units().size(),
            .importer = &importer,
            .import = written.place(),
            .import_properties = properties ? properties.node() : nullptr};
  try {
    const auto [own_namespace, target] = split_namespace(import);
    const bool whole_blueprint = target.starts_with(blueprint_scheme);
    unit.name_space = own_namespace.empty() ? importer.name_space : importer.qualify(own_namespace);
    if (whole_blueprint && unit.name_space.empty()) {
      throw ImportError{"a blueprint must be imported under a namespace",
                        fmt::format("write NAME--{}", target)};
    }
    unit.location = locate_import(target, importer.location, options_);
    unit.root = unit.bundled() && unit.location.id == base_types_id
                    ? files_.read(unit, base_types(report_.minor_version))
                    : files_.read(unit);
    if (unit.root == nullptr) {
      report_.lacks_definitions = true;
      return;
    }
    unit.base_types = defines_base_types(unit);
    if (unit.base_types && !own_namespace.empty()) {
      throw ImportError{"Cloudify's base types cannot be imported under a namespace"};
    }
    if (unit.base_types) unit.name_space.clear();
    if (loaded_.contains({unit.location.id, unit.name_space})) return;
    refuse_endless_cycle(unit);
    claim_namespace(unit, whole_blueprint);
    add_unit(unit, written);
  } catch (const ImportError& error) {
    const bool may_be_split =
        error.hint().empty() && unit.location.id.empty() && unit.name_space != importer.name_space;
    written.error(error.what(),
                  may_be_split ? "in an import, '--' ends a namespace" : error.hint());
    report_.lacks_definitions = true;
  } catch (const Error& error) {
    written.error(fmt::format("cannot import '{}': {}", import, error.what()));
    report_.lacks_definitions = true;
  }
}

void Imports::claim_namespace(const Unit& unit, bool whole_blueprint) {
  if (unit.name_space.empty()) return;
  std::string& owner = namespaces_[unit.name_space];
  if (whole_blueprint && !owner.empty()) {
    throw ImportError{
        fmt::format("the namespace '{}' is taken by blueprint '{}'", unit.name_space, owner)};
  }
  if (owner.empty()) owner = unit.location.blueprint;
}

void Imports::add_unit(const Unit& unit, const Item& written) {
  Unit& added = files_.add(unit, written);
  loaded_.emplace(unit.location.id, unit.name_space);
  const Item file{added, added.root};
  if (!check_top_level(file)) report_.lacks_definitions = true;
  added.gated = !added.bundled() && check_imported_version(file[version_key]);
}

}  // namespace tutti::cloudify
