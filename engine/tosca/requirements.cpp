#include "engine/tosca/requirements.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/hosting.hpp"
#include "engine/model/tosca.hpp"
#include "engine/reading/dependencies.hpp"
#include "engine/tosca/assignment.hpp"

namespace tutti::tosca {
namespace {

/// How many links the assignments of one name ask for.
struct Tally {
  std::int64_t all = 0;
  std::int64_t mandatory = 0;
  bool known = true;  ///< False if a count is a call.
  Item last;

  void add(const Relationship& relationship, const Item& written) {
    constexpr std::int64_t plenty = std::int64_t{1} << 32;
    const Value& count = relationship.count;
    known = known && (count.is_null() || count.is_integer());
    const std::int64_t links =
        count.is_integer() ? std::clamp<std::int64_t>(count.as_integer(), 0, plenty) : 1;
    all += links;
    if (!relationship.optional) mandatory += links;
    last = written;
  }
};

/// For a count that is known only once inputs are bound.
void declare_count(Node& node, const std::string& requirement, const Range& range) {
  Parameter& declared = node.count_declarations[requirement];
  declared.required = false;
  declared.schema = ValueSchema{.type = "integer"};
  declared.schema->validations.push_back(tosca_constraint("greater_or_equal", range.least));
  if (range.most != Range::unbounded)
    declared.schema->validations.push_back(tosca_constraint("less_or_equal", range.most));
}

class Requirements {
 public:
  Requirements(Service& service, const Context& context)
      : service_{service},
        context_{context},
        all_{service.nodes.keys()},
        ordering_{service.nodes.keys()} {}

  void read() {
    for (auto& [name, node] : service_.nodes) {
      if (node.type == nullptr) continue;
      OrderedMap<Tally> tallies;
      const std::vector<Item> assigned = named_items(node.written["requirements"]);
      node.node.relationships.reserve(assigned.size());
      for (const Item& item : assigned) {
        Assignment assignment =
            read_assignment(service_, node, std::string{item.name()}, item, context_);
        tallies[item.name()].add(assignment.open.relationship, item);
        add(node, std::move(assignment), item);
      }
      if (!node.directives.empty() && node.directives.front() == "select") continue;
      for (const auto& [requirement, definition] : node.type->requirements)
        meet_count(node, requirement, definition, tallies.get(requirement));
    }
    for (auto& [name, node] : service_.nodes) {
      for (OpenRequirement& open : node.node.open_requirements)
        std::erase_if(open.candidates, [this](const auto& candidate) {
          const std::int64_t* room =
              room_in(service_.nodes.at(candidate.node), candidate.capability);
          return room != nullptr && *room <= 0;
        });
    }
    for (auto& [name, node] : service_.nodes) {
      for (const OpenRequirement& open : node.node.open_requirements) share_room(node, open);
    }
    check_cycles();
  }

 private:
  /// Tells the deployment of each candidate's limit, and warns if those will not be enough.
  void share_room(const NodeTemplate& source, const OpenRequirement& open) {
    const Value& count = open.relationship.count;
    std::int64_t missing = count.is_integer() ? count.as_integer() : 1;
    bool met_full = false;
    for (const auto& candidate : open.candidates) {
      NodeTemplate& target = service_.nodes.at(candidate.node);
      std::int64_t* room = room_in(target, candidate.capability);
      if (room != nullptr) {
        const std::int64_t most =
            target.type->capabilities.get(candidate.capability).occurrences.most;
        target.node.capabilities[candidate.capability].most_sources =
            static_cast<int>(std::min<std::int64_t>(most, INT32_MAX));
      }
      if (missing <= 0 || open.relationship.optional) continue;
      if (room != nullptr && --*room < 0) {
        met_full = true;
      } else {
        --missing;
      }
    }
    if (missing > 0 && met_full)
      source.written.own().tolerate(
          "full capability",
          fmt::format(
              "requirement '{}' of node '{}' finds no capability whose 'occurrences' leave room",
              open.relationship.name, source.node.name));
  }

  /// Peers that connect to each other are valid TOSCA, though no lifecycle can order them.
  void check_cycles() {
    const reading::Report& report = service_.written.report();
    const std::size_t errors = report.error_count();
    static_cast<void>(ordering_.order("requirements"));
    if (report.error_count() > errors) return;
    std::vector<bool> placed(service_.nodes.size());
    for (const std::size_t position :
         all_.order("requirements", report.strict ? Severity::error : Severity::warning)) {
      const auto& [name, node] = service_.nodes.entry(position);
      for (const Relationship& relationship : node.node.relationships) {
        if (placed[position_of(relationship.target)] || !service_.obstacle.empty()) continue;
        service_.obstacle = fmt::format("the requirements of '{}' and '{}' are part of a cycle",
                                        name, relationship.target);
      }
      placed[position] = true;
    }
  }

  [[nodiscard]] std::size_t position_of(const std::string& node) const {
    return service_.nodes.position_of(node).value_or(0);
  }

  /// How many more requirements may name the capability, by its `occurrences`; null for any number.
  std::int64_t* room_in(const NodeTemplate& target, const std::string& capability) {
    if (target.type == nullptr || target.node.count.current != 1) return nullptr;
    const std::int64_t most = target.type->capabilities.get(capability).occurrences.most;
    if (most == Range::unbounded) return nullptr;
    return &room_.try_emplace({&target, capability}, most).first->second;
  }

  void add(NodeTemplate& node, Assignment assignment, const Item& written) {
    node.links.push_back(assignment.link);
    Relationship& relationship = assignment.open.relationship;
    if (relationship.target.empty())
      return node.node.open_requirements.push_back(std::move(assignment.open));
    std::int64_t* room = room_in(*assignment.link->target, relationship.capability);
    if (room != nullptr && --*room == -1)
      written.error(
          fmt::format("capability '{}' of node '{}' has more sources than its 'occurrences' allow",
                      relationship.capability, relationship.target));
    const std::size_t source = position_of(node.node.name);
    const std::size_t target = position_of(relationship.target);
    all_.add(source, target, "requires", written);
    if (derives_from(relationship.type_hierarchy, "DependsOn") ||
        derives_from(relationship.type_hierarchy, "HostedOn"))
      ordering_.add(source, target, "requires", written);
    node.node.relationships.push_back(std::move(relationship));
  }

  void meet_count(NodeTemplate& node, const std::string& name,
                  const RequirementDefinition& definition, const Tally& tally) {
    const Item& written = definition.written;
    const Range range = definition.count.value_or(is_2(written) ? Range{} : Range{1, 1});
    if (!tally.known) return declare_count(node.node, name, range);
    if (tally.all > range.most) {
      const std::string message = fmt::format("requirement '{}' takes at most {}, and is given {}",
                                              name, count_of(range.most, "target"), tally.all);
      if (definition.count)
        return tally.last.key().error(message, {}, {written.note("it is defined here")});
      return tally.last.key().tolerate("repeated requirement", message,
                                       "give its definition 'occurrences: [1, UNBOUNDED]'");
    }
    if (tally.mandatory >= range.least) return;
    if (tally.last.is_written() && is_2(tally.last)) {
      return tally.last.key().error(
          fmt::format("requirement '{}' needs at least {}, and is given {}", name,
                      count_of(range.least, "mandatory target"), tally.mandatory),
          {}, {written.note("it is defined here")});
    }
    // The orchestrators of 1.0 never chose a target, so its libraries do not say what is optional.
    if (!definition.count && version_of(written) == v1_0) {
      return node.written.own().tolerate(
          "unassigned requirement",
          fmt::format("node '{}' does not assign its requirement '{}', which is left unfulfilled",
                      node.node.name, name),
          "give the definition 'occurrences: [0, 1]' if it is optional");
    }
    Assignment assignment =
        read_assignment(service_, node, name, node.written.own().absent(), context_);
    assignment.open.relationship.count = range.least - tally.mandatory;
    add(node, std::move(assignment), node.written.own());
  }

  Service& service_;
  const Context& context_;
  reading::Dependencies all_;
  reading::Dependencies ordering_;  ///< Only those whose very meaning is "after".
  std::map<std::pair<const NodeTemplate*, std::string>, std::int64_t> room_;
};

}  // namespace

void read_requirements(Service& service, const Context& context) {
  Requirements{service, context}.read();
}

Relationship relationship_for(Service& service, NodeTemplate& node, const std::string& name,
                              const Context& context) {
  for (const OpenRequirement& open : node.node.open_requirements) {
    if (open.relationship.name == name) return open.relationship;
  }
  return read_assignment(service, node, name, node.written.own().absent(), context)
      .open.relationship;
}

}  // namespace tutti::tosca
