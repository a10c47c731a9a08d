#include "engine/cloudify/sections.hpp"

#include <algorithm>
#include <array>
#include <string>

#include <fmt/format.h>

namespace tutti::cloudify {
namespace {

/// In how many files a section may stand.
enum class Spread { any, any_since_1_3, one };

struct Rule {
  std::string_view key;
  Section Sections::*section;
  std::string_view noun;
  Spread spread = Spread::any;
  int since = 0;
  bool first_wins = false;  ///< Otherwise a repeated name is an error.
};

constexpr std::array<Rule, 14> rules{{
    {"inputs", &Sections::inputs, "input", Spread::any_since_1_3},
    {"plugins", &Sections::plugins, "plugin"},
    {"data_types", &Sections::data_types, "data type", Spread::any, 2},
    {"node_types", &Sections::node_types, "node type"},
    {"relationships", &Sections::relationships, "relationship type"},
    {"policy_types", &Sections::policy_types, "policy type"},
    {"policy_triggers", &Sections::policy_triggers, "policy trigger"},
    {"groups", &Sections::groups, "group"},
    {"policies", &Sections::policies, "policy", Spread::one, 3},
    {"outputs", &Sections::outputs, "output", Spread::any_since_1_3},
    {"capabilities", &Sections::capabilities, "capability", Spread::any_since_1_3},
    {"labels", &Sections::labels, "label", Spread::any_since_1_3, 0, true},
    {"blueprint_labels", &Sections::blueprint_labels, "label", Spread::any_since_1_3, 0, true},
    {"resource_tags", &Sections::resource_tags, "tag", Spread::any, 3, true},
}};

void report_conflict(std::string_view noun, const std::string& name, const Item& later,
                     const Item& earlier) {
  later.key().error(fmt::format("{} '{}' is defined twice", noun, name), {},
                    {earlier.key().note("first defined here")});
}

/// A bundled library stands for every release of itself, and the one that a blueprint was written
/// for may have lacked a name. So the blueprint's own definition wins, wherever it stands.
bool gives_way(const Item& definition, const Item& other) {
  return definition.unit().bundled() && !other.unit().bundled() && !other.unit().base_types;
}

/// Lets two releases of the base types stand side by side.
bool replaces(std::string_view noun, const std::string& name, const Item& later,
              const Item& earlier) {
  if (gives_way(earlier, later)) return true;
  if (!later.unit().base_types && !is_cloudify_name(name)) return false;
  if (earlier.unit().order == 0) {
    earlier.key().warn(fmt::format("{} '{}' is replaced by an imported one", noun, name),
                       "give it a name of its own", {later.key().note("this definition is used")});
  }
  return true;
}

bool holds_only_relationships(const Item& node) {
  return node["relationships"].is_written() && node.node()->entries.size() == 1;
}

/// A workflow without a mapping only adds keys to one that another file defines.
bool maps(const Item& workflow) {
  return !workflow.is_map() || workflow["mapping"];
}

class Merger {
 public:
  void add(const Item& file) {
    if (!merged.description) merged.description = file["description"];
    if (!merged.metadata) merged.metadata = file["metadata"];
    if (const Item settings = file["deployment_settings"]) {
      check_spread(settings, Spread::one);
      merged.deployment_settings = settings;
    }
    for (const Rule& rule : rules) {
      for (const Item& item : definitions(file[rule.key].since(rule.since), rule.spread))
        add_definition(rule, item);
    }
    for (const Item& node : definitions(file["node_templates"], Spread::any_since_1_3))
      add_node(node);
    for (const Item& workflow : definitions(file["workflows"], Spread::any)) add_workflow(workflow);
  }

  Sections merged;

 private:
  std::vector<Item> definitions(const Item& section, Spread spread) {
    if (!section) return {};
    if (!section.expect(Value::Kind::map)) section.report().lacks_definitions = true;
    check_spread(section, spread);
    return section.members();
  }

  void check_spread(const Item& section, Spread spread) {
    const bool gated = spread == Spread::any_since_1_3;
    if (spread == Spread::any || (gated && section.report().minor_version >= 3) ||
        section.unit().bundled())
      return;
    if (const Item* first = first_sections_.find(section.name())) {
      section.error(fmt::format("only one file may have the section '{}'", section.name()),
                    gated ? "from cloudify_dsl_1_3 on, several may" : "",
                    {first->note("it is here too")});
    } else {
      first_sections_.set(std::string{section.name()}, section);
    }
  }

  void add_definition(const Rule& rule, const Item& item) {
    const std::string name = item.unit().qualify(item.name());
    Item& present = (merged.*rule.section)[name];
    if (present.is_written() && gives_way(item, present)) return;
    if (!present.is_written() || replaces(rule.noun, name, item, present)) {
      present = item;
    } else if (!rule.first_wins) {
      report_conflict(rule.noun, name, item, present);
    }
  }

  void add_node(const Item& node) {
    const std::string name = node.unit().qualify(node.name());
    std::vector<Item>& parts = merged.node_templates[name].all;
    if (!parts.empty() && replaces("node", name, node, parts.front())) parts.clear();
    const auto whole = holds_only_relationships(node)
                           ? parts.end()
                           : std::find_if_not(parts.begin(), parts.end(), holds_only_relationships);
    if (whole != parts.end()) return report_conflict("node", name, node, *whole);
    parts.push_back(node);
  }

  void add_workflow(const Item& workflow) {
    const std::string name = workflow.unit().qualify(workflow.name());
    std::vector<Item>& parts = merged.workflows[name].all;
    if (!parts.empty() && maps(parts.front()) && gives_way(workflow, parts.front())) return;
    if (!parts.empty() && maps(workflow) && maps(parts.front()) &&
        replaces("workflow", name, workflow, parts.front()))
      parts.clear();
    if (parts.empty() || (parts.front().is_map() && workflow.is_map())) {
      parts.push_back(workflow);
    } else if (parts.front().value() != workflow.value()) {
      report_conflict("workflow", name, workflow, parts.front());
    }
  }

  OrderedMap<Item> first_sections_;
};

}  // namespace

Item Parts::operator[](std::string_view key) const {
  for (const Item& part : all) {
    if (const Item item = part[key]; item.is_written()) return item;
  }
  return all.front()[key];
}

Item Parts::required(std::string_view key) const {
  const Item item = (*this)[key];
  return item ? item : all.front().required(key);
}

Sections merge_sections(const std::deque<Unit>& units) {
  Merger merger;
  for (const Unit& unit : units) merger.add(Item{unit, unit.root});
  return std::move(merger.merged);
}

}  // namespace tutti::cloudify
