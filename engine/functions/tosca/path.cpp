#include "engine/functions/tosca/path.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/functions/look_up.hpp"

namespace tutti {
namespace {

using Kind = Entity::Kind;
using Entities = std::vector<Entity>;

Entity link_entity(const Party& source, const Relationship& relationship, const Party& target) {
  return {.kind = Kind::relationship,
          .owner = source,
          .link = {.source = source, .target = target, .relationship = &relationship}};
}

Entity capability_behind(const Entity& link) {
  const std::string& name = link.link.relationship->capability;
  return {Kind::capability, link.link.target, name, link.link};
}

/// Before there are instances, each relationship stands for all its links.
template <typename Chosen>
Entities links_of(const Evaluator& evaluator, const Party& source, Chosen chosen) {
  Entities links;
  const auto add = [&](const Relationship& relationship, const Instance* target) {
    if (!chosen(relationship)) return;
    const Node& node = evaluator.plan().nodes.at(relationship.target);
    links.push_back(link_entity(source, relationship, {&node, target}));
  };
  if (evaluator.at_run_time() && source.instance != nullptr) {
    for (const Link& link : source.instance->links) {
      add(source.node->relationships.at(link.relationship), evaluator.topology().find(link.target));
    }
  } else {
    for (const Relationship& relationship : source.node->relationships) add(relationship, nullptr);
  }
  return links;
}

class Walk {
 public:
  Walk(Evaluator& evaluator, const Parties& parties, KeyPath path, Sought sought)
      : evaluator_{evaluator}, parties_{parties}, sought_{sought}, end_{.rest = path} {}

  std::optional<PathEnd> run() && {
    start();
    while (known_ && end_.rest.size() > 1 && step()) {
    }
    if (known_ && end_.entities.size() == 1 && kind_ == Kind::node) take_bare_name();
    return known_ ? std::optional{std::move(end_)} : std::nullopt;
  }

 private:
  std::string take() {
    std::string word = key_text(end_.rest.front());
    end_.rest = end_.rest.subspan(1);
    return word;
  }

  /// The last item is never a keyword: it is what the path asks for.
  bool take_if(const char* keyword) {
    const bool found = end_.rest.size() > 1 && end_.rest.front() == Value{keyword};
    if (found) take();
    return found;
  }

  /// Null if none is written.
  Value take_index() {
    const Value& next = end_.rest.front();
    if (end_.rest.size() < 2 || (!next.is_integer() && next != Value{"ALL"})) return {};
    take();
    end_.is_list = end_.is_list || next.is_string();
    return next;
  }

  void start() {
    const std::string name = take();
    if (name == "HOST") return start_at_host();
    if (name == "SELF" && parties_.relationship != nullptr) {
      kind_ = Kind::relationship;
      end_.entities = {link_entity(parties_.source, *parties_.relationship, parties_.target)};
    } else if (const Party* party = parties_.find(name)) {
      if (party->node == nullptr) throw invalid(misplaced(name));
      end_.entities = {{.owner = *party}};
    } else if (const Node* node = evaluator_.plan().nodes.find(name)) {
      start_at_node(*node, take_index());
    } else {
      start_at_template(name);
    }
  }

  void start_at_node(const Node& node, const Value& index) {
    if (!evaluator_.at_run_time()) {
      known_ = !end_.is_list;
      end_.entities = {{.owner = {&node}}};
      return;
    }
    const Topology& topology = evaluator_.topology();
    if (const Instance* near =
            index.is_null() ? nearest_instance(topology, parties_, node.name) : nullptr) {
      end_.entities = {{.owner = {&node, near}}};
      return;
    }
    for (const Instance* instance : topology.instances_of(node.name)) {
      if (index.is_integer() && index.as_integer() != instance->index - 1) continue;
      end_.entities.push_back({.owner = {&node, instance}});
      if (index.is_null()) return;
    }
    if (end_.entities.empty() && index.is_integer()) {
      throw invalid(fmt::format("node '{}' has no instance with the index {}", node.name,
                                index.as_integer()));
    }
    if (end_.entities.empty() && index.is_null()) end_.entities = {{.owner = {&node}}};
  }

  void start_at_template(const std::string& name) {
    kind_ = Kind::relationship;
    const auto is_it = [&](const Relationship& one) { return one.template_name == name; };
    if (parties_.relationship != nullptr && is_it(*parties_.relationship)) {
      end_.entities = {link_entity(parties_.source, *parties_.relationship, parties_.target)};
      return;
    }
    const auto& nodes = evaluator_.plan().nodes;
    for (const auto& entry : nodes) {
      if (std::ranges::none_of(entry.second.relationships, is_it)) continue;
      start_at_node(entry.second, {});
      end_.entities = links_of(evaluator_, end_.entities.front().owner, is_it);
      if (end_.entities.size() > 1) end_.entities.resize(1);
      return;
    }
    throw with_hint(fmt::format("unknown node or relationship '{}'", name),
                    did_you_mean(name, nodes.keys()));
  }

  /// The nearest host that has what is sought.
  void start_at_host() {
    const Party& guest = parties_.self.node != nullptr ? parties_.self : parties_.source;
    if (guest.node == nullptr) throw invalid("HOST can be used only in a node or a relationship");
    const KeyPath rest = end_.rest;
    Party host = host_below(evaluator_, guest);
    if (host.node == nullptr && guest.node->host == guest.node->name) host = guest;
    for (std::size_t left = evaluator_.plan().nodes.size(); host.node != nullptr && left > 0;
         --left, host = host_below(evaluator_, host)) {
      end_.entities = {{.owner = host}};
      const bool found = take_bare_name() || has(end_.entities.front(), rest.front());
      if (found) return;
      end_.rest = rest;
    }
    if (!guest.node->open_requirements.empty()) known_ = false;
    if (!known_ || (sought_ == Sought::attribute && !end_.entities.empty())) return;
    throw invalid(fmt::format("no host of node '{}' has '{}'", guest.node->name,
                              path_text(key_text(rest.front()), rest.subspan(1))));
  }

  template <typename Next>
  bool move_to(Kind kind, Next next) {
    Entities reached;
    for (const Entity& entity : end_.entities) {
      for (Entity& one : next(entity)) reached.push_back(std::move(one));
      evaluator_.require_room(reached.size() * sizeof(Entity));
    }
    end_.entities = std::move(reached);
    kind_ = kind;
    return true;
  }

  bool step() {
    if (kind_ == Kind::relationship) return step_from_relationship();
    if (kind_ == Kind::capability) {
      if (!take_if("RELATIONSHIP")) return false;
      const Value index = take_index();
      known_ = evaluator_.at_run_time();
      return known_ && move_to(Kind::relationship, [&](const Entity& capability) {
               return pick(incoming_links(evaluator_.topology(), capability), index);
             });
    }
    if (end_.rest.size() > 2 && take_if("CAPABILITY")) {
      const std::string name = take();
      return move_to(Kind::capability,
                     [&](const Entity& node) { return Entities{capability_of(node, name)}; });
    }
    if (end_.rest.size() < 3 || !take_if("RELATIONSHIP")) return false;
    const std::string name = take();
    const Value index = take_index();
    if (!evaluator_.at_run_time() && index.truthy()) known_ = false;
    return move_to(Kind::relationship,
                   [&](const Entity& node) { return pick(requirement_of(node, name), index); });
  }

  bool step_from_relationship() {
    if (take_if("CAPABILITY")) {
      return move_to(Kind::capability,
                     [](const Entity& link) { return Entities{capability_behind(link)}; });
    }
    const bool to_source = take_if("SOURCE");
    return (to_source || take_if("TARGET")) && move_to(Kind::node, [&](const Entity& link) {
             return Entities{{.owner = to_source ? link.link.source : link.link.target}};
           });
  }

  static Entities pick(Entities links, const Value& index) {
    if (index.is_string()) return links;
    const auto position = static_cast<std::size_t>(index.is_null() ? 0 : index.as_integer());
    return position < links.size() ? Entities{links[position]} : Entities{};
  }

  static Entity capability_of(const Entity& node, const std::string& name) {
    const auto& capabilities = node.owner.node->capabilities;
    if (capabilities.contains(name)) return {Kind::capability, node.owner, name};
    throw with_hint(fmt::format("{} has no capability '{}'", node.describe(), name),
                    did_you_mean(name, capabilities.keys()));
  }

  Entities requirement_of(const Entity& node, const std::string& name) {
    for (const OpenRequirement& open : node.owner.node->open_requirements) {
      if (open.relationship.name == name) known_ = false;
    }
    Entities links =
        links_of(evaluator_, node.owner, [&](const Relationship& one) { return one.name == name; });
    // Whether it gets a link at all shows only when instances are made.
    if (!evaluator_.at_run_time() && !links.empty() && links.front().link.relationship->optional) {
      known_ = false;
    }
    return links;
  }

  [[nodiscard]] bool has(const Entity& entity, const Value& key) const {
    const std::string name = key_text(key);
    if (sought_ == Sought::anything) return true;
    if (sought_ == Sought::artifact) return entity.owner.node->artifacts.contains(name);
    return entity.property(name) != nullptr ||
           (sought_ == Sought::attribute && entity.attribute(name) != nullptr);
  }

  /// 1.x names a capability or a requirement with no keyword: [SELF, host, num_cpus].
  bool take_bare_name() {
    if (end_.rest.size() < 2 || (sought_ != Sought::property && sought_ != Sought::attribute)) {
      return false;
    }
    const Entity node = end_.entities.front();
    const std::string name = key_text(end_.rest.front());
    Entities meanings;
    if (node.owner.node->capabilities.contains(name)) meanings = {capability_of(node, name)};
    if (const Entities links = requirement_of(node, name); !links.empty()) {
      const Entity& link = links.front();
      meanings.insert(meanings.end(), {capability_behind(link), {.owner = link.link.target}, link});
    }
    auto meant = std::ranges::find_if(meanings, [&](auto& one) { return has(one, end_.rest[1]); });
    const bool found = meant != meanings.end();
    if (!found && (meanings.empty() || has(node, end_.rest.front()))) return false;
    end_.entities = {found ? *meant : meanings.front()};
    end_.rest = end_.rest.subspan(1);
    kind_ = found ? Kind::capability : kind_;  // Nothing more is read as a name.
    return found;
  }

  Evaluator& evaluator_;
  const Parties& parties_;
  Sought sought_;
  PathEnd end_;
  Kind kind_ = Kind::node;
  bool known_ = true;
};

}  // namespace

std::optional<PathEnd> follow_path(Evaluator& evaluator, const Parties& parties, KeyPath path,
                                   Sought sought) {
  return Walk{evaluator, parties, path, sought}.run();
}

std::vector<Entity> incoming_links(const Topology& topology, const Entity& capability) {
  Entities links;
  if (capability.owner.instance == nullptr) return links;
  for (const Instance* source : topology.sources_of(*capability.owner.instance)) {
    for (const Link& link : source->links) {
      if (link.target != capability.owner.instance->id) continue;
      const Relationship& relationship = topology.relationship_of(*source, link);
      if (relationship.capability != capability.capability) continue;
      links.push_back(
          link_entity({&topology.node_of(*source), source}, relationship, capability.owner));
    }
  }
  return links;
}

Party host_below(const Evaluator& evaluator, const Party& party) {
  const Entities links =
      links_of(evaluator, party, [](const Relationship& one) { return one.hosted; });
  return links.empty() ? Party{} : links.front().link.target;
}

}  // namespace tutti
