#include "engine/deploy/matching.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "engine/deploy/clauses.hpp"
#include "engine/deploy/layout.hpp"
#include "engine/deploy/refusal.hpp"
#include "engine/functions/tosca/scalars.hpp"
#include "engine/model/tosca.hpp"

namespace tutti {
namespace {

class Matcher {
 public:
  Matcher(const Plan& plan, const Topology& current, std::vector<Instance>& instances)
      : plan_{plan}, current_{current}, instances_{instances} {
    for (Instance& instance : instances) {
      by_id_.set(instance.id, &instance);
      by_node_[instance.node].push_back(&instance);
    }
  }

  void run() {
    for_each_need([this](const Need& need) { keep_links(need); });
    for (const bool optional : {false, true}) {
      for_each_need([&](const Need& need) {
        if (need.relationship.optional == optional) add_links(need);
      });
    }
    for (Instance& instance : instances_) {
      std::ranges::stable_sort(instance.links, {}, &Link::relationship);
      instance.host = host_of(instance);
    }
  }

 private:
  /// One relationship of one instance.
  struct Need {
    Instance& source;
    const Node& node;
    std::size_t position;
    const Relationship& relationship;
  };

  /// How many links of one relationship an instance has, then its place among its node's.
  using Load = std::pair<std::size_t, std::size_t>;

  template <typename Visit>
  void for_each_need(Visit visit) {
    for (Instance& source : instances_) {
      const Node& node = plan_.nodes.at(source.node);
      for (std::size_t position = 0; position < node.relationships.size(); ++position) {
        const Relationship& relationship = node.relationships[position];
        try {
          if (is_selective(relationship)) visit({source, node, position, relationship});
        } catch (const Error& error) {
          Refusal refusal;
          refusal.add(fmt::format("requirement '{}' of node '{}', at index {}: {}",
                                  relationship.name, node.name, source.index - 1, error.what()));
          refusal.throw_if_any();
        }
      }
    }
  }

  [[nodiscard]] Parties ends(const Need& need, const Instance* target = nullptr) const {
    return {.source = {&need.node, &need.source},
            .target = {&plan_.nodes.at(need.relationship.target), target},
            .relationship = &need.relationship};
  }

  std::size_t whole_number(const Value& written, const Need& need, std::string_view what) {
    const Value number = evaluator_.evaluate(written, ends(need));
    if (number.is_integer() && number.as_integer() >= 0) {
      return static_cast<std::size_t>(number.as_integer());
    }
    throw invalid(fmt::format("its {} must be a whole number that is known at deployment", what));
  }

  std::size_t count_of(const Need& need) {
    const Relationship& relationship = need.relationship;
    if (!relationship.count.is_null()) return whole_number(relationship.count, need, "count");
    return relationship.target_index.is_null() ? by_node_.get(relationship.target).size() : 1;
  }

  static std::size_t links_made(const Need& need) {
    return static_cast<std::size_t>(
        std::ranges::count(need.source.links, need.position, &Link::relationship));
  }

  /// Least first.
  std::set<Load>& loads_of(const Relationship& relationship) {
    const auto [entry, is_new] = loads_.try_emplace(&relationship);
    for (std::size_t at = 0; is_new && at < by_node_.get(relationship.target).size(); ++at) {
      entry->second.emplace(0, at);
    }
    return entry->second;
  }

  /// Each requirement reaches a target once, unless it asks for that very one.
  bool try_link(const Need& need, std::size_t at) {
    const Instance& target = *by_node_.at(need.relationship.target)[at];
    for (const Link& link : need.source.links) {
      const bool same =
          need.relationship.target_index.is_null()
              ? need.node.relationships[link.relationship].name == need.relationship.name
              : link.relationship == need.position;
      if (same && link.target == target.id && by_node_.at(target.node).size() > 1) return false;
      if (link.target == target.id && link.relationship == need.position) return false;
    }
    const Parties link = ends(need, &target);
    if (!passes_filter(evaluator_, link)) return false;
    const std::vector<Share> shares = shares_of(evaluator_, link);
    for (const Share& share : shares) {
      if (!share.fits(taken_.get(target.id + share.name) + share.wanted)) return false;
    }
    if (++links_ > max_links) throw invalid(fmt::format("it makes more than {} links", max_links));
    for (const Share& share : shares) taken_[target.id + share.name] += share.wanted;
    need.source.links.push_back({need.position, target.id});
    std::size_t& load = load_[{&need.relationship, at}];
    loads_of(need.relationship).erase({load, at});
    loads_of(need.relationship).emplace(++load, at);
    return true;
  }

  [[nodiscard]] std::size_t place_of(const Instance& target) const {
    return static_cast<std::size_t>(&target - by_node_.at(target.node).front());
  }

  void keep_links(const Need& need) {
    const Instance* old = current_.find(need.source.id);
    if (old == nullptr) return;
    const std::size_t count = count_of(need);
    for (const Link& link : old->links) {
      const Relationship& was = current_.relationship_of(*old, link);
      if (was.name != need.relationship.name || was.target != need.relationship.target) continue;
      const Instance* target = by_id_.get(link.target);
      if (target == nullptr && was.hosted && old->state != "uninitialized" &&
          old->state != "deleted") {
        throw invalid(fmt::format("its instance '{}' runs on '{}', which would be removed", old->id,
                                  link.target));
      }
      if (target != nullptr && need.relationship.target_index.is_null() &&
          links_made(need) < count) {
        try_link(need, place_of(*target));
      }
    }
  }

  bool link_to_index(const Need& need) {
    const std::size_t index = whole_number(need.relationship.target_index, need, "index");
    const std::vector<Instance*>& targets = by_node_.get(need.relationship.target);
    const auto index_of = [](const Instance* one) {
      return static_cast<std::size_t>(one->index - 1);
    };
    const auto target = std::ranges::lower_bound(targets, index, {}, index_of);
    if (target != targets.end() && index_of(*target) == index)
      return try_link(need, place_of(**target));
    if (need.relationship.optional) return false;
    throw invalid(fmt::format("node '{}' has no instance with the index {}",
                              need.relationship.target, index));
  }

  void add_links(const Need& need) {
    const Relationship& relationship = need.relationship;
    const std::size_t count = count_of(need);
    std::size_t made = links_made(need);
    if (relationship.target_index.is_null()) {
      // A target that is linked moves on in the set, and is passed over when it comes up again.
      std::set<Load>& loads = loads_of(relationship);
      for (auto next = loads.begin(); next != loads.end() && made < count;) {
        if (try_link(need, (next++)->second)) ++made;
      }
    } else {
      while (made < count && link_to_index(need)) ++made;
    }
    const bool enough = made >= count || (relationship.count.is_null() && made > 0);
    if (enough || relationship.optional) return;
    throw invalid(
        fmt::format("it needs {} of the instances of '{}', and {}{}", count, relationship.target,
                    made == 0 ? "none is to be had" : fmt::format("can have only {}", made),
                    !relationship.allocation.empty() ? " with room for its allocation"
                    : relationship.filter.is_null()  ? ""
                                                     : " that passes its filter"));
  }

  [[nodiscard]] std::optional<std::string> host_of(const Instance& instance) const {
    const Instance* lower = &instance;
    for (std::size_t left = plan_.nodes.size(); left > 0; --left) {
      const Node& node = plan_.nodes.at(lower->node);
      if (node.host == node.name) return lower->id;
      const auto link = std::ranges::find_if(lower->links, [&](const Link& one) {
        return node.relationships[one.relationship].hosted;
      });
      if (link == lower->links.end()) break;
      lower = by_id_.at(link->target);
    }
    return std::nullopt;
  }

  const Plan& plan_;
  const Topology& current_;
  std::vector<Instance>& instances_;  ///< Those of one node are together, by index.
  Evaluator evaluator_{plan_};
  OrderedMap<Instance*> by_id_;
  OrderedMap<std::vector<Instance*>> by_node_;
  std::map<const Relationship*, std::set<Load>> loads_;
  std::map<std::pair<const Relationship*, std::size_t>, std::size_t> load_;
  OrderedMap<double> taken_;  ///< By target instance and share.
  std::size_t links_ = 0;
};

}  // namespace

bool is_selective(const Relationship& relationship) {
  return !relationship.contained &&
         (!relationship.count.is_null() || !relationship.target_index.is_null() ||
          !relationship.filter.is_null() || !relationship.allocation.empty());
}

bool Share::fits(double total, double instances) const {
  constexpr double rounding = 1 + 1e-12;
  return total <= capacity * instances * rounding;
}

std::vector<Share> shares_of(Evaluator& evaluator, const Parties& link) {
  std::vector<Share> shares;
  for (const auto& [property, written] : link.relationship->allocation) {
    const Value wanted = evaluator.evaluate(written, link);
    const Value capacity =
        evaluator.evaluate(tosca_call("get_property", List{"SELF", "CAPABILITY", property}), link);
    if (is_call(wanted) || is_call(capacity)) continue;
    const auto amount = amount_of(wanted, evaluator.plan());
    const auto limit = capacity.is_null() ? 0 : amount_of(capacity, evaluator.plan());
    if (!amount || !limit) {
      throw invalid(fmt::format("only a number or a scalar can be allocated, not '{}'", property));
    }
    shares.push_back(
        {fmt::format("\n{}\n{}", link.relationship->capability, property), *amount, *limit});
  }
  return shares;
}

void match_instances(const Plan& plan, const Topology& current, std::vector<Instance>& instances) {
  const auto has_selective = [](const auto& entry) {
    return std::ranges::any_of(entry.second.relationships, is_selective);
  };
  if (std::ranges::any_of(plan.nodes, has_selective)) Matcher{plan, current, instances}.run();
}

}  // namespace tutti
