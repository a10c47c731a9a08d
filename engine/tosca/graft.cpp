#include "engine/tosca/graft.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/hosting.hpp"
#include "engine/deploy/schema.hpp"
#include "engine/functions/call.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/model/tosca.hpp"
#include "engine/tosca/rewriting.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

Relationship dependency_on(const std::string& target) {
  return {.type = "tosca.relationships.DependsOn",
          .type_hierarchy = {"tosca.relationships.Root", "tosca.relationships.DependsOn"},
          .target = target,
          .name = "dependency"};
}

bool leads_to(const Node& node, const std::string& target) {
  return std::any_of(
      node.relationships.begin(), node.relationships.end(),
      [&](const Relationship& relationship) { return relationship.target == target; });
}

bool is_hosting(const Relationship& relationship) {
  return derives_from(relationship.type_hierarchy, "HostedOn");
}

class Graft {
 public:
  Graft(Plan& plan, Guests& guests, const std::string& outer, const Service& service,
        const Item& place)
      : plan_{plan},
        guests_{guests},
        outer_{outer},
        service_{service},
        mapping_{service.mapping.value()},
        place_{place} {}

  void run() {
    if (!service_.obstacle.empty()) plan_.obstacles.push_back(service_.obstacle);
    for (const auto& [name, node] : service_.nodes) names_.set(name, inner_name(outer_, name));
    check_inputs();
    const std::vector<Thread> threads = take_requirements();
    for (const auto& [name, written] : service_.nodes) {
      if (names_.at(name) != inner_name(outer_, name)) continue;
      if (plan_.nodes.contains(names_.at(name)))
        place_.give_up(fmt::format("the node that stands in as '{}' has the name of another",
                                   names_.at(name)));
      place_.grow_plan(written.type->weight + written.node.relationships.size() * 50);
      Node node = written.node;
      node.name = names_.at(name);
      rename_in(node);
      rewrite_calls(node, rewrite_);
      inner_.set(name, std::move(node));
    }
    for (const Thread& thread : threads) {
      if (Node* node = inner_.find(thread.part->node))
        std::erase_if(node->open_requirements, [&](const OpenRequirement& open) {
          return open.relationship.name == thread.part->name;
        });
    }
    for (const Thread& thread : threads) connect(thread);
    join_outer();
    for (auto& [name, node] : inner_)
      add_guest(guests_, plan_.nodes.set(names_.at(name), std::move(node)));
    move_guests();
  }

 private:
  /// One assignment of the outer node's, and a requirement inside that it is mapped to.
  struct Thread {
    OpenRequirement assignment;
    const Mapping::Part* part;
  };

  /// Holds the properties that the outer node spells out against the inputs that read them.
  void check_inputs() const {
    for (const auto& [name, path] : mapping_.inputs) {
      if (path.size() != 1) continue;
      Value value = plan_.nodes.at(outer_).properties.get(key_text(path.front()));
      if (value.is_null()) continue;
      place_.grow_plan(yaml::weight_of(value));
      const std::string subject =
          fmt::format("input '{}' of the template for node '{}'", name, outer_);
      for (const Problem& problem :
           check_schema(value, service_.inputs.get(name).schema, plan_, subject))
        place_.tolerate(problem.message, problem.message, problem.hint);
    }
  }

  /// Pairs assignments with mappings in order. A name that is mapped once takes them all.
  std::vector<Thread> take_requirements() {
    Node& outer = plan_.nodes.at(outer_);
    std::vector<Thread> threads;
    std::vector<std::int64_t> taken(mapping_.requirements.size());
    const auto take = [&](const OpenRequirement& assignment) {
      const auto is_for = [&](const Mapping::Requirement& mapped) {
        return mapped.name == assignment.relationship.name;
      };
      const bool alone =
          std::count_if(mapping_.requirements.begin(), mapping_.requirements.end(), is_for) == 1;
      for (std::size_t position = 0; position < taken.size(); ++position) {
        const Mapping::Requirement& mapped = mapping_.requirements[position];
        if (!is_for(mapped) || (!alone && taken[position] >= mapped.count)) continue;
        ++taken[position];
        for (const Mapping::Part& part : mapped.parts) {
          const std::string& target = assignment.relationship.target;
          if (!part.name.empty()) threads.push_back({assignment, &part});
          if (part.name.empty() && !target.empty()) names_.set(part.node, target);
        }
        return true;
      }
      return false;
    };
    for (Relationship& relationship : outer.relationships) {
      if (take({.relationship = relationship})) {
        relationship.source_operations = {};
      } else {
        awaited_.push_back(relationship.target);
      }
    }
    std::erase_if(outer.open_requirements, take);
    return threads;
  }

  void connect(const Thread& thread) {
    Node* node = inner_.find(thread.part->node);
    if (node == nullptr) return;
    OpenRequirement open = thread.assignment;
    const Relationship& given = thread.assignment.relationship;
    open.relationship = thread.part->relationship;
    rename_in(open.relationship);
    rewrite_calls(open.relationship, rewrite_);
    open.relationship.target = given.target;
    open.relationship.capability = given.capability;
    open.relationship.count = given.count;
    open.relationship.target_index = given.target_index;
    open.relationship.optional = given.optional;
    open.relationship.filter = all_of({given.filter, open.relationship.filter});
    place_.grow_plan(open.candidates.size() + 50);
    if (given.target.empty()) return node->open_requirements.push_back(std::move(open));
    node->relationships.push_back(std::move(open.relationship));
  }

  /// Properties are attributes too. A value that only the outer capability has is kept.
  void forward_attributes(NodeCapability& outer, const Mapping::Part& part) const {
    const NodeCapability& inner = service_.nodes.at(part.node).node.capabilities.get(part.name);
    const auto has_value = [](const NodeCapability& capability, const std::string& name) {
      return !capability.attributes.get(name).is_null() ||
             !capability.properties.get(name).is_null();
    };
    Strings names = outer.attributes.keys();
    for (const auto& entry : outer.properties) names.push_back(entry.first);
    for (const std::string& name : names) {
      if (has_value(outer, name) && !has_value(inner, name)) continue;
      outer.attributes.set(name, tosca_call("get_attribute", List{names_.at(part.node),
                                                                  "CAPABILITY", part.name, name}));
    }
  }

  /// The outer node is up once all inside are, and they wait for what it waited for.
  void join_outer() {
    Node& outer = plan_.nodes.at(outer_);
    outer.operations = {};
    place_.grow_plan(inner_.size() * (awaited_.size() + 1) * 10);
    for (auto& [name, node] : inner_) {
      for (const std::string& target : awaited_) {
        if (!leads_to(node, target)) node.relationships.push_back(dependency_on(target));
      }
      outer.relationships.push_back(dependency_on(node.name));
    }
    for (const auto& [name, part] : mapping_.capabilities) {
      if (NodeCapability* capability = outer.capabilities.find(name))
        forward_attributes(*capability, part);
    }
    for (const Mapping::Attribute& mapped : mapping_.attributes) {
      Map& attributes = mapped.capability.empty()
                            ? outer.attributes
                            : outer.capabilities[mapped.capability].attributes;
      rewrite_calls(attributes.set(mapped.name, mapped.value), rewrite_);
    }
  }

  /// What is hosted on the outer node must run on the node inside that offers the capability.
  void move_guests() {
    if (mapping_.capabilities.empty()) return;
    for (const std::string& guest : std::exchange(guests_[outer_], {})) {
      Node& node = plan_.nodes.at(guest);
      place_.grow_plan(1);
      bool moved = false;
      const auto move = [&](const Relationship& relationship, std::string& target,
                            std::string& capability) {
        const Mapping::Part* part =
            target == outer_ ? mapping_.capabilities.find(capability) : nullptr;
        if (part == nullptr || !is_hosting(relationship)) return false;
        target = names_.at(part->node);
        capability = part->name;
        guests_[target].push_back(guest);
        return true;
      };
      for (Relationship& relationship : node.relationships)
        moved = move(relationship, relationship.target, relationship.capability) || moved;
      for (OpenRequirement& open : node.open_requirements) {
        place_.grow_plan(open.candidates.size() / 4);
        for (auto& candidate : open.candidates)
          move(open.relationship, candidate.node, candidate.capability);
      }
      if (moved && !leads_to(node, outer_)) node.relationships.push_back(dependency_on(outer_));
    }
  }

  /// An input is the outer node's property, or else its own default.
  Value input_value(const List& arguments) {
    const std::string name = key_text(arguments.front());
    const Definition& input = service_.inputs.get(name);
    const List* path = mapping_.inputs.find(name);
    const Value* own = path != nullptr && path->size() == 1
                           ? plan_.nodes.at(outer_).properties.find(key_text(path->front()))
                           : nullptr;
    List read{outer_};
    if (path != nullptr &&
        (path->size() > 1 || (own != nullptr && (!own->is_null() || !input.has_value())))) {
      read.insert(read.end(), path->begin(), path->end());
    } else {
      // Kept beside the outer node's properties, so that keys into it are followed as any are.
      const std::string key = "input " + name;
      if (!plan_.nodes.at(outer_).properties.contains(key)) {
        if (input.required && !input.has_value())
          plan_.obstacles.push_back(
              fmt::format("nothing gives input '{}' to the template that stands in for node '{}'",
                          name, outer_));
        plan_.nodes.at(outer_).properties.set(key, {});
        Value value = input.value;
        rewrite_calls(value, rewrite_);
        plan_.nodes.at(outer_).properties.set(key, std::move(value));
      }
      read.emplace_back(key);
    }
    read.insert(read.end(), arguments.begin() + 1, arguments.end());
    return tosca_call("get_property", std::move(read));
  }

  void rename_start(List& path) const {
    if (path.empty() || !path.front().is_string()) return;
    const std::string& name = path.front().as_string();
    if (names_.contains(name) || service_.relationships.contains(name))
      path.front() = names_.contains(name) ? names_.at(name) : inner_name(outer_, name);
  }

  void rewrite_call(Value& call) {
    auto& [function, arguments] = *call.as_map().begin();
    if (function == "tosca.get_input") {
      call = input_value(arguments.as_list());
    } else if (is_among(function,
                        {"tosca.get_property", "tosca.get_attribute", "tosca.get_artifact",
                         "tosca.get_operation_output", "tosca.available_allocation"})) {
      rename_start(arguments.as_list());
    }
  }

  void rename_in(Operations& operations) const {
    for (auto& [name, operation] : operations) {
      for (auto& entry : operation.outputs) rename_start(entry.second);
    }
  }

  void rename_in(Relationship& relationship) const {
    relationship.target = names_.get(relationship.target);
    if (!relationship.template_name.empty())
      relationship.template_name = inner_name(outer_, relationship.template_name);
    rename_in(relationship.source_operations);
  }

  void rename_in(Node& node) const {
    rename_in(node.operations);
    for (Relationship& relationship : node.relationships) rename_in(relationship);
    for (OpenRequirement& open : node.open_requirements) {
      rename_in(open.relationship);
      for (auto& candidate : open.candidates) candidate.node = names_.at(candidate.node);
    }
  }

  Plan& plan_;
  Guests& guests_;
  const std::string& outer_;
  const Service& service_;
  const Mapping& mapping_;
  const Item& place_;
  OrderedMap<std::string> names_;  ///< What each of the service's nodes is called in the plan.
  OrderedMap<Node> inner_;
  const CallRewriter rewrite_ = [this](Value& call) { rewrite_call(call); };
  Strings awaited_;  ///< The targets of the outer node's requirements that are not mapped.
};

}  // namespace

std::string inner_name(const std::string& outer, const std::string& name) {
  return outer + "." + name;
}

void add_guest(Guests& guests, const Node& node) {
  for (const Relationship& relationship : node.relationships) {
    if (is_hosting(relationship)) guests[relationship.target].push_back(node.name);
  }
  for (const OpenRequirement& open : node.open_requirements) {
    if (!is_hosting(open.relationship)) continue;
    for (const auto& candidate : open.candidates) guests[candidate.node].push_back(node.name);
  }
}

void graft(Plan& plan, Guests& guests, const std::string& outer, const Service& service,
           const Item& place) {
  Graft{plan, guests, outer, service, place}.run();
}

}  // namespace tutti::tosca
