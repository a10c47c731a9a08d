#include "engine/tosca/grammar.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti::tosca {
namespace {

/// What 1.3 calls a thing, and what 2.0 does.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> renamed{{
    {"topology_template", "service_template"},
    {"constraints", "validation"},
    {"occurrences", "count_range"},
    {"instance_count", "count"},
    {"file", "url"},
    {"namespace_prefix", "namespace"},
    {"valid_source_types", "valid_source_node_types"},
    {"valid_target_types", "valid_capability_types"},
    {"preconditions", "precondition"},
}};

/// They may stand in any map.
const Keys free_keys{"description", "metadata"};

std::string_view version_text(const yaml::Node& root) {
  const yaml::Node::Entry* entry = root.find(reading::version_key);
  if (entry == nullptr || !entry->value->scalar.is_string()) return {};
  return entry->value->scalar.as_string();
}

void refuse_other_generation(const Item& entry, const std::vector<std::string_view>& known) {
  std::string hint;
  for (const auto& [old_name, new_name] : renamed) {
    const std::string_view own = is_2(entry) ? new_name : old_name;
    if (entry.name() == (is_2(entry) ? old_name : new_name) &&
        std::find(known.begin(), known.end(), own) != known.end())
      hint = fmt::format("this version has '{}'", own);
  }
  entry.key().error(fmt::format("'{}' belongs to TOSCA {}, and this file is {}", entry.name(),
                                is_2(entry) ? "1.x" : "2.0", dialect_of(version_of(entry))),
                    hint);
}

void report_keys(const Item& map, Keys both, Keys only_1, Keys only_2) {
  std::vector<std::string_view> known = both;
  known.insert(known.end(), is_2(map) ? only_2 : only_1);
  known.insert(known.end(), free_keys);
  for (const Item& entry : map.entries()) {
    if (std::find(known.begin(), known.end(), entry.name()) != known.end()) continue;
    if (is_among(entry.name(), is_2(map) ? only_1 : only_2)) {
      refuse_other_generation(entry, known);
    } else if (!is_2(map) && nearest_name(entry.name(), {"description"}) != nullptr) {
      entry.key().tolerate("misspelt description", fmt::format("unknown key '{}'", entry.name()),
                           "did you mean 'description'?");
    } else {
      continue;
    }
    known.push_back(entry.name());
  }
  map.expect_keys(known);
}

}  // namespace

bool Tosca::refuses_duplicate_keys(const yaml::Node& root) const {
  return version_named(version_text(root)) == v2_0;
}

std::string Tosca::version_name(int minor_version) const {
  return dialect_of(v1_0 + minor_version);
}

std::optional<std::string> Tosca::hint_for_unknown(reading::Report& report, std::string_view name,
                                                   const Strings& known) const {
  const auto is_openstack = [](std::string_view type) {
    return type.starts_with("tosca.") && contains(type, ".openstack.");
  };
  if (!is_openstack(name) || std::any_of(known.begin(), known.end(), is_openstack))
    return did_you_mean(name, known);
  std::string hint = report.suggest_import("plugin:aiorchestra");
  return hint.empty() ? std::nullopt : std::optional{std::move(hint)};
}

bool is_tosca(const yaml::Node& root) {
  const std::string_view version = version_text(root);
  if (version.starts_with("cloudify")) return false;
  const auto gives_away = [](const yaml::Node::Entry& entry) {
    const Value& value = entry.value->scalar;
    return is_among(entry.name, {"topology_template", "service_template"}) ||
           (value.is_string() && version_named(value.as_string()));
  };
  return contains(version, "tosca") ||
         std::any_of(root.entries.begin(), root.entries.end(), gives_away);
}

std::optional<int> version_named(std::string_view name) {
  if (name == dialect_of(v2_0)) return v2_0;
  for (int version = v1_0; version <= v1_3; ++version) {
    const std::string uri =
        fmt::format("http://docs.oasis-open.org/tosca/ns/simple/yaml/1.{}", version - v1_0);
    if (name == dialect_of(version) || name == dialect_of(version) + "_0" || name == uri)
      return version;
  }
  return std::nullopt;
}

std::string dialect_of(int version) {
  return version == v2_0 ? "tosca_2_0" : fmt::format("tosca_simple_yaml_1_{}", version - v1_0);
}

void bend(const Item& item, std::string_view rule, std::string message, std::string hint) {
  if (is_2(item)) return item.error(std::move(message), std::move(hint));
  item.tolerate(rule, std::move(message), std::move(hint));
}

bool is_among(std::string_view key, Keys keys) {
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

bool has_only_keys(const Item& map, Keys keys) {
  return map.is_map() && std::all_of(map.node()->entries.begin(), map.node()->entries.end(),
                                     [&](const auto& entry) { return is_among(entry.name, keys); });
}

bool check_keys(const Item& map, Keys both, Keys only_1, Keys only_2) {
  if (!map.is_map()) return map.expect(Value::Kind::map);
  const auto is_known = [&](const yaml::Node::Entry& entry) {
    return is_among(entry.name, both) || is_among(entry.name, is_2(map) ? only_2 : only_1) ||
           is_among(entry.name, free_keys);
  };
  if (!std::ranges::all_of(map.node()->entries, is_known)) report_keys(map, both, only_1, only_2);
  map["description"].expect(Value::Kind::string);
  map["metadata"].expect(Value::Kind::map);
  return true;
}

void refuse_empty(const Item& section) {
  if (section.is_written() && !section && is_2(section))
    section.error(fmt::format("{} is empty", section.subject()), "remove it, or give it a value");
}

std::vector<Item> section(const Item& map) {
  refuse_empty(map);
  std::vector<Item> members = map.members();
  for (const Item& member : members) {
    if (member.name().empty()) member.key().error("a name cannot be empty");
  }
  return members;
}

std::vector<Item> named_items(const Item& list) {
  if (list.is_map()) {
    bend(list, "map for a list", fmt::format("{} must be a list, not a map", list.subject()),
         "put '- ' before each name");
    return list.entries();
  }
  std::vector<Item> named;
  for (const Item& item : list.items()) {
    const std::vector<Item> entries = item.entries();
    if (entries.size() == 1) {
      named.push_back(entries.front());
    } else if (item.is_map()) {
      item.error(fmt::format("{} must have one key, its name", item.subject()),
                 entries.empty() ? ""
                                 : fmt::format("indent '{}' further, or put '- ' before it",
                                               entries[1].name()));
    }
  }
  return named;
}

std::vector<Item> one_or_more(const Item& item) {
  return item.is_list() || !item ? item.items() : std::vector{item};
}

std::optional<std::string> scalar_text(const Item& item) {
  if (!item || item.is_string() || item.is_list() || item.is_map()) return item.text();
  return std::string{item.node()->written()};
}

std::optional<bool> read_flag(const Item& item) {
  if (!item.is_string() || is_2(item)) return item.flag();
  const Value old = yaml::plain_scalar(item.node()->scalar.as_string(), yaml::Version::v1_1);
  if (!old.is_bool()) return item.flag();
  item.tolerate("text for a Boolean",
                fmt::format("{} is text, and is read as a Boolean", item.subject()),
                fmt::format("write {}", old.as_bool()));
  return old.as_bool();
}

std::string description_of(const Item& map) {
  const Item description = map["description"];
  return description.is_string() ? description.node()->scalar.as_string() : "";
}

std::string_view last_part(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

std::optional<Range> read_range(const Item& item) {
  const std::vector<Item> bounds = item.items();
  if (!item.is_list()) return std::nullopt;
  if (bounds.size() != 2) {
    item.error(fmt::format("{} must be a list of a lower and an upper bound", item.subject()));
    return std::nullopt;
  }
  const auto least = bounds[0].integer();
  const auto most =
      bounds[1].node()->scalar == "UNBOUNDED" ? Range::unbounded : bounds[1].integer();
  if (!least || !most) return std::nullopt;
  if (*least >= 0 && *least <= *most) return Range{*least, *most};
  item.error(
      fmt::format("the lower bound of {} must lie between 0 and the upper one", item.subject()));
  return std::nullopt;
}

}  // namespace tutti::tosca
