#include "engine/tosca/catalog.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/schema.hpp"
#include "engine/reading/dependencies.hpp"
#include "engine/reading/limits.hpp"

namespace tutti::tosca {
namespace {

/// "tosca.nodes." of "tosca.nodes.Compute"; empty for a name of another shape.
std::string_view family_of(std::string_view name) {
  return name.starts_with("tosca.") ? name.substr(0, name.find('.', 6) + 1) : "";
}

std::string_view parent_name(const Type& type) {
  const Item written = type.written["derived_from"];
  return written.is_string() ? std::string_view{written.node()->scalar.as_string()} : "";
}

/// Names that one version of the Simple Profile has and another lacks.
bool was_renamed(std::string_view name) {
  return is_among(name, {"tosca.nodes.BlockStorage", "tosca.nodes.ObjectStorage",
                         "tosca.capabilities.Compute"});
}

}  // namespace

Catalog::Catalog(const Package& package) : package_{package}, defined_(package.files.size()) {
  OrderedMap<int> data_names;
  for (std::size_t kind = 0; kind < kind_count; ++kind) {
    for (const File& file : package.files) {
      const Item written = file.top[section_of(static_cast<Kind>(kind))];
      if (written && !written.is_map()) written.report().lacks_definitions = true;
      for (const Item& item : section(written)) {
        Type& type = types_.emplace_back(Type{
            .kind = static_cast<Kind>(kind), .name = std::string{item.name()}, .written = item});
        defined_[item.unit().order][kind].set(type.name, &type);
      }
    }
  }
  add_short_names();
  move_misplaced_types();
  for (Type& type : types_) {
    while (type.kind == Kind::data &&
           (is_built_in_tosca_type(type.name) || data_names.contains(type.name)))
      type.name =
          fmt::format("{} ({})", type.written.name(), ++data_names[type.written.name()] + 1);
    if (type.kind == Kind::data) data_names.set(type.name, 0);
  }
  check_namespace({0});
  for (const File& file : package.files) {
    OrderedMap<std::vector<std::size_t>> namespaces;
    for (const File::Import& import : file.imports) {
      if (!import.prefix.empty()) namespaces[import.prefix].push_back(import.file);
    }
    for (const auto& entry : namespaces) check_namespace(entry.second);
  }
  for (std::size_t kind = 0; kind < kind_count; ++kind) link_parents(static_cast<Kind>(kind));
}

/// Any tail of a normative name will do: "Storage.BlockStorage", "BlockStorage".
void Catalog::add_short_names() {
  if (!package_.normative) return;
  for (std::size_t kind = 0; kind < kind_count; ++kind) {
    OrderedMap<Type*>& names = short_names_[kind];
    const OrderedMap<Type*>& types = defined_[*package_.normative][kind];
    for (const auto& [name, type] : types) names.set(name.substr(family_of(name).size()), type);
    for (const auto& [name, type] : types) {
      if (type->written["metadata"]["example"]) continue;
      for (auto dot = name.find('.', 6); dot != std::string::npos; dot = name.find('.', dot + 1)) {
        if (!names.contains(name.substr(dot + 1))) names.set(name.substr(dot + 1), type);
      }
    }
  }
  const auto alias = [this](Kind kind, const char* name, const char* meant) {
    OrderedMap<Type*>& names = short_names_[index(kind)];
    if (!names.contains(name)) names.set(name, names.at(meant));
  };
  alias(Kind::interface, "Lifecycle.Standard", "Standard");
  alias(Kind::interface, "Relationship.Configure", "Configure");
  alias(Kind::capability, "Compute", "Container");
}

/// A type in the wrong section of a 1.x file is of the kind that its ancestry shows.
void Catalog::move_misplaced_types() {
  const auto kind_by_parent = [this](const Type& type) {
    const std::string_view parent = parent_name(type);
    const std::size_t file = type.written.unit().order;
    if (is_2(type.written) || family_of(parent).empty() || type.kind == Kind::repository)
      return type.kind;
    const auto has = [&](Kind kind) {
      return search(kind, parent, file) != nullptr || normative(kind, parent) != nullptr;
    };
    for (const Kind kind : {type.kind, Kind::artifact, Kind::capability, Kind::relationship,
                            Kind::interface, Kind::node, Kind::group, Kind::policy}) {
      if (has(kind)) return kind;
    }
    return type.kind;
  };
  bool moved = true;
  for (std::size_t round = 0; moved && round < reading::max_depth; ++round) {
    moved = false;
    for (Type& type : types_) {
      const Kind kind = kind_by_parent(type);
      if (kind == type.kind) continue;
      type.written.key().tolerate(
          "misplaced type",
          fmt::format("'{}' stands under '{}', but derives from one of the {}s", type.name,
                      section_of(type.kind), noun_of(kind)),
          fmt::format("move it to '{}'", section_of(kind)));
      Names& names = defined_[type.written.unit().order];
      names[index(type.kind)].erase(type.name);
      names[index(kind)].set(type.name, &type);
      type.kind = kind;
      moved = true;
    }
  }
}

std::vector<std::size_t> Catalog::with_imports(std::vector<std::size_t> files) const {
  std::vector<std::size_t> all;
  std::vector<bool> seen(package_.files.size());
  for (std::size_t next = 0; next < files.size(); ++next) {
    const std::size_t file = files[next];
    if (seen[file]) continue;
    seen[file] = true;
    all.push_back(file);
    for (const File::Import& import : package_.files[file].imports) {
      if (import.prefix.empty()) files.push_back(import.file);
    }
  }
  return all;
}

void Catalog::check_namespace(std::vector<std::size_t> files) const {
  files = with_imports(std::move(files));
  for (std::size_t kind = 0; kind < kind_count && files.size() > 1; ++kind) {
    std::unordered_map<std::string_view, const Type*> first;
    for (const std::size_t file : files) {
      package_.files[file].top.grow_plan(defined_[file][kind].size());
      for (const auto& [name, type] : defined_[file][kind]) {
        const Item& nearer = first.emplace(name, type).first->second->written;
        if (nearer.node() == type->written.node() || type->written.unit().bundled()) continue;
        bend(nearer.key(), "defined twice",
             fmt::format("{} '{}' is also defined in {}", noun_of(type->kind), name,
                         type->written.unit().location.name),
             "rename one, or import that file under a namespace");
      }
    }
  }
}

void Catalog::link_parents(Kind kind) {
  std::vector<Type*> types;
  Strings names;
  std::unordered_map<const Type*, std::size_t> positions;
  for (Type& type : types_) {
    if (type.kind != kind) continue;
    positions.emplace(&type, types.size());
    types.push_back(&type);
    names.push_back(type.name);
  }
  reading::Dependencies dependencies{std::move(names)};
  for (Type* type : types) {
    const Item written = type->written["derived_from"];
    const std::string_view name = parent_name(*type);
    if (kind == Kind::data && is_built_in_tosca_type(name) &&
        lookup(kind, name, written) == nullptr)
      continue;
    type->parent = find(kind, written);
    type->features.complete = type->parent != nullptr || !written;
    // In 1.x the lifecycle is every node's and every relationship's.
    if (!written && !is_2(written) && last_part(type->name) != "Root" &&
        (kind == Kind::node || kind == Kind::relationship))
      type->parent = normative(kind, "Root");
    if (type->parent != nullptr)
      dependencies.add(positions.at(type), positions.at(type->parent), "is derived from", written);
  }
  std::vector<std::size_t> depths(types.size());  // From 1, once a type has its place.
  for (const std::size_t position : dependencies.order(fmt::format("{}s", noun_of(kind)))) {
    Type& type = *ordered_[index(kind)].emplace_back(types[position]);
    const std::size_t above = type.parent != nullptr ? depths[positions.at(type.parent)] : 0;
    if (type.parent != nullptr)
      type.features.complete = above > 0 && type.parent->features.complete;
    if (above == 0) type.parent = nullptr;
    depths[position] = above + 1;
    reading::check_derivation_depth(type.written, above + 1);
  }
}

Type* Catalog::search(Kind kind, std::string_view name, std::size_t file) const {
  if (Type* own = defined_[file][index(kind)].get(name)) return own;
  // A file, and how much of the name its namespace has used up.
  std::vector<std::pair<std::size_t, std::size_t>> queue{{file, 0}};
  std::set<std::pair<std::size_t, std::size_t>> seen{{file, 0}};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const auto [current, used] = queue[next];
    const std::string_view rest = name.substr(used);
    if (Type* type = current == package_.normative ? normative(kind, rest)
                                                   : defined_[current][index(kind)].get(rest))
      return type;
    const File& importer = package_.files[current];
    importer.top.grow_plan(importer.imports.size() / 8);
    for (const File::Import& import : importer.imports) {
      const bool named = rest.starts_with(import.prefix + ":") ||
                         (!is_2(importer.top) && rest.starts_with(import.prefix + "."));
      if (!import.prefix.empty() && !named) continue;
      const std::pair place{import.file,
                            used + (import.prefix.empty() ? 0 : import.prefix.size() + 1)};
      if (seen.insert(place).second) queue.push_back(place);
    }
  }
  return nullptr;
}

Type* Catalog::normative(Kind kind, std::string_view name) const {
  if (!package_.normative) return nullptr;
  if (name.starts_with("tosca:")) name.remove_prefix(6);
  if (Type* type = defined_[*package_.normative][index(kind)].get(name)) return type;
  const std::string_view family = family_of(name);
  Type* type = short_names_[index(kind)].get(name.substr(family.size()));
  return type != nullptr && type->written.name().starts_with(family) ? type : nullptr;
}

const Type* Catalog::lookup(Kind kind, std::string_view name, const Item& place) const {
  const std::size_t file = place.unit().order;
  const auto [entry, added] = found_.try_emplace({kind, file, std::string{name}});
  if (!added) return entry->second;
  const Type* type = search(kind, name, file);
  if (type == nullptr && !is_2(place)) {
    // A 1.x file commonly counts on what its importers have imported.
    const Type* standard = normative(kind, name);
    if (standard == nullptr || standard->written["metadata"]["example"])
      type = search(kind, name, 0);
    if (type == nullptr) type = standard;
  }
  return entry->second = type;
}

const Type* Catalog::find(Kind kind, const Item& written) const {
  const std::optional<std::string> name = written.text();
  if (!name) return nullptr;
  const Type* type = lookup(kind, *name, written);
  if (type == nullptr) {
    written.unknown(noun_of(kind), *name, names(kind, written));
  } else if (type->is_normative() && !written.unit().bundled()) {
    if (type->written["metadata"]["example"]) {
      written.tolerate(
          "example type",
          fmt::format("'{}' is not defined, so the standard's example of that name is used",
                      *name));
    } else if (!family_of(*name).empty() && *name != type->written.name() && !was_renamed(*name)) {
      written.tolerate("nearly normative",
                       fmt::format("'{}' is not defined, and is read as '{}'", *name, type->name));
    }
  }
  return type;
}

Types Catalog::find_all(Kind kind, const Item& list) const {
  Types types;
  for (const Item& item : list.items()) {
    if (const Type* type = find(kind, item)) types.push_back(type);
  }
  return types;
}

Strings Catalog::names(Kind kind, const Item& place) const {
  Strings names;
  if (kind == Kind::data)
    names = {"string", "integer", "float", "boolean", "timestamp", "version", "list", "map"};
  const auto add = [&](std::size_t file, const std::string& prefix) {
    for (const auto& entry : defined_[file][index(kind)]) names.push_back(prefix + entry.first);
    if (file != package_.normative) return;
    for (const auto& entry : short_names_[index(kind)]) names.push_back(prefix + entry.first);
  };
  for (const std::size_t file : with_imports({place.unit().order})) {
    add(file, "");
    for (const File::Import& import : package_.files[file].imports) {
      if (!import.prefix.empty()) add(import.file, import.prefix + ":");
    }
  }
  if (!is_2(place) && package_.normative) add(*package_.normative, "");
  return names;
}

}  // namespace tutti::tosca
