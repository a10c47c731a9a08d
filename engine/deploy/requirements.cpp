#include "engine/deploy/requirements.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/clauses.hpp"
#include "engine/deploy/hosting.hpp"
#include "engine/deploy/matching.hpp"
#include "engine/deploy/reachability.hpp"

namespace tutti {
namespace {

using Candidate = OpenRequirement::Candidate;

class Fulfiller {
 public:
  Fulfiller(Plan& plan, Refusal& refusal) : plan_{plan}, refusal_{refusal} {}

  void run() {
    for (const auto& entry : plan_.nodes) {
      const Node& node = entry.second;
      for (const Relationship& relationship : node.relationships) {
        order_.add_edge(position_of(node.name), position_of(relationship.target));
        ++sources_[{relationship.target, relationship.capability}];
        if (!relationship.allocation.empty())
          attempt(node, relationship, [&] { reserve(ends(node, relationship)); });
      }
    }
    for (const bool optional : {false, true}) {
      for (auto& entry : plan_.nodes) {
        Node& node = entry.second;
        for (const OpenRequirement& open : node.open_requirements) {
          if (open.relationship.optional != optional) continue;
          attempt(node, open.relationship, [&] { fulfil(node, open); });
        }
        std::erase_if(node.open_requirements, [&](const OpenRequirement& open) {
          return open.relationship.optional == optional;
        });
      }
    }
  }

 private:
  template <typename Action>
  void attempt(const Node& node, const Relationship& relationship, Action action) {
    try {
      action();
    } catch (const Error& error) {
      refusal_.add(fmt::format("requirement '{}' of node '{}': {}", relationship.name, node.name,
                               error.what()));
    }
  }

  [[nodiscard]] Parties ends(const Node& source, const Relationship& relationship) const {
    return {.source = {&source},
            .target = {plan_.nodes.find(relationship.target)},
            .relationship = &relationship};
  }

  /// One, where it differs from instance to instance.
  std::int64_t number(const Value& count, const Parties& parties) {
    const Value known = evaluator_.evaluate(count, parties);
    return known.is_integer() ? known.as_integer() : 1;
  }

  std::int64_t instances_of(const Party& party) {
    return number(party.node->count.current, {.self = {party.node}});
  }

  /// What all the links of one relationship take, when each source instance makes one.
  double demand(const Share& share, const Parties& link) {
    return share.wanted * static_cast<double>(instances_of(link.source));
  }

  void reserve(const Parties& link) {
    const auto links = static_cast<double>(number(link.relationship->count, link));
    for (const Share& share : shares_of(evaluator_, link)) {
      taken_[link.target.node->name + share.name] += demand(share, link) * links;
    }
  }

  bool has_room(const Parties& link) {
    return std::ranges::all_of(shares_of(evaluator_, link), [&](const Share& share) {
      return share.fits(taken_.get(link.target.node->name + share.name) + demand(share, link),
                        static_cast<double>(instances_of(link.target)));
    });
  }

  [[nodiscard]] std::size_t position_of(const std::string& node) const {
    return plan_.nodes.position_of(node).value_or(0);
  }

  /// Empty if the candidate fits.
  std::string objection(const Parties& link) {
    const Node& source = *link.source.node;
    const Relationship& wanted = *link.relationship;
    if (order_.leads(position_of(wanted.target), position_of(source.name)))
      return "would make a cycle";
    if (std::ranges::any_of(source.relationships, [&](const Relationship& other) {
          return other.name == wanted.name && other.target == wanted.target &&
                 instances_of(link.target) <= 1;
        })) {
      return "fulfils it already";
    }
    try {
      if (!passes_filter(evaluator_, link)) return "does not pass the filter";
      return has_room(link) ? "" : "has no room for the allocation";
    } catch (const LimitPassed&) {
      throw;
    } catch (const Error& error) {
      return fmt::format("cannot be judged ({})", error.what());
    }
  }

  [[nodiscard]] bool is_full(const Candidate& candidate) const {
    const NodeCapability& capability =
        plan_.nodes.get(candidate.node).capabilities.get(candidate.capability);
    if (!capability.most_sources) return false;
    const auto sources = sources_.find({candidate.node, candidate.capability});
    return sources != sources_.end() && sources->second >= *capability.most_sources;
  }

  /// One whose `occurrences` are used up is the last resort of a mandatory requirement.
  [[nodiscard]] std::vector<const Candidate*> by_preference(const OpenRequirement& open) const {
    std::vector<const Candidate*> chosen;
    std::vector<const Candidate*> full;
    for (const Candidate& one : open.candidates) (is_full(one) ? full : chosen).push_back(&one);
    if (!open.relationship.optional) chosen.insert(chosen.end(), full.begin(), full.end());
    return chosen;
  }

  void fulfil(Node& node, const OpenRequirement& open) {
    constexpr std::size_t most_listed = 5;
    const Value count = evaluator_.evaluate(open.relationship.count, ends(node, open.relationship));
    const std::int64_t wanted = count.is_integer() ? count.as_integer() : 1;
    std::int64_t missing = wanted;
    Strings objections;
    Relationship relationship = open.relationship;
    for (const Candidate* next : by_preference(open)) {
      if (missing <= 0) return;
      const Candidate& candidate = *next;
      relationship.target = candidate.node;
      relationship.capability = candidate.capability;
      const Parties link = ends(node, relationship);
      const std::string fault = objection(link);
      const std::int64_t found = fault.empty() ? std::min(missing, instances_of(link.target)) : 0;
      if (found == 0) {
        if (objections.size() == most_listed) continue;
        objections.push_back(
            fmt::format("'{}' {}", candidate.node, fault.empty() ? "has no instances" : fault));
        continue;
      }
      // An optional one keeps the rest of its count, for instances that a scaling adds.
      if (count.is_integer()) relationship.count = relationship.optional ? missing : found;
      missing -= found;
      ++sources_[{candidate.node, candidate.capability}];
      reserve(link);
      order_.add_edge(position_of(node.name), position_of(candidate.node));
      node.relationships.push_back(std::exchange(relationship, open.relationship));
    }
    if (missing <= 0 || open.relationship.optional) return;
    refusal_.add(
        fmt::format("requirement '{}' of node '{}' needs {}, and the template has {}",
                    open.relationship.name, node.name,
                    wanted == 1 ? open.wanted : fmt::format("{} times {}", wanted, open.wanted),
                    missing == wanted ? "none that fits" : fmt::format("{}", wanted - missing)),
        objections.empty() ? "add such a node template" : join(objections, "; "));
  }

  Plan& plan_;
  Refusal& refusal_;
  Evaluator evaluator_{plan_};
  Reachability order_{plan_.nodes.size()};  ///< From each node to those that it depends on.
  OrderedMap<double> taken_;                ///< By target node and share.
  /// How many requirements lead to each node and capability.
  std::map<std::pair<std::string, std::string>, std::int64_t> sources_;
};

}  // namespace

void fulfil_requirements(Plan& plan, Refusal& refusal) {
  const auto is_open = [](const auto& entry) { return !entry.second.open_requirements.empty(); };
  if (std::ranges::none_of(plan.nodes, is_open)) return;
  Fulfiller{plan, refusal}.run();
  find_hosts(plan);
}

}  // namespace tutti
