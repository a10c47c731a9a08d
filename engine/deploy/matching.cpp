#include "engine/deploy/matching.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "engine/deploy/clauses.hpp"
#include "engine/deploy/hosting.hpp"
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
    for (Instance& instance : instances_)
      std::ranges::stable_sort(instance.links, {}, &Link::relationship);
    set_hosts();
  }

 private:
  /// The links of one instance, indexed, since it may have thousands.
  struct Outgoing {
    std::unordered_multimap<const Instance*, std::size_t> relationships;  ///< By target.
    std::vector<std::size_t> counts;                                      ///< By relationship.
    OrderedMap<std::vector<const Link*>> earlier;  ///< Those in `current_`, by the target's node.

    void add(const Instance& target, std::size_t relationship) {
      relationships.emplace(&target, relationship);
      ++counts[relationship];
    }
  };

  /// One relationship of one instance.
  struct Need {
    Instance& source;
    const Node& node;
    std::size_t position;
    const Relationship& relationship;
    Outgoing& outgoing;

    [[nodiscard]] std::size_t links_made() const { return outgoing.counts[position]; }
  };

  /// How many links of one relationship an instance has, then its place among its node's.
  using Load = std::pair<std::size_t, std::size_t>;

  [[nodiscard]] Outgoing links_of(const Instance& source, const Node& node) const {
    Outgoing outgoing{.counts = std::vector<std::size_t>(node.relationships.size())};
    for (const Link& link : source.links) outgoing.add(*by_id_.at(link.target), link.relationship);
    if (const Instance* old = current_.find(source.id)) {
      for (const Link& link : old->links)
        outgoing.earlier[current_.relationship_of(*old, link).target].push_back(&link);
    }
    return outgoing;
  }

  template <typename Visit>
  void for_each_need(Visit visit) {
    for (Instance& source : instances_) {
      const Node& node = plan_.nodes.at(source.node);
      if (std::ranges::none_of(node.relationships, is_selective)) continue;
      Outgoing outgoing = links_of(source, node);
      for (std::size_t position = 0; position < node.relationships.size(); ++position) {
        const Relationship& relationship = node.relationships[position];
        try {
          if (is_selective(relationship)) visit({source, node, position, relationship, outgoing});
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

  /// Least first.
  std::set<Load>& loads_of(const Relationship& relationship) {
    const auto [entry, is_new] = loads_.try_emplace(&relationship);
    for (std::size_t at = 0; is_new && at < by_node_.get(relationship.target).size(); ++at) {
      entry->second.emplace(0, at);
    }
    return entry->second;
  }

  /// Each requirement reaches a target once, unless it asks for that very one or there is no other.
  [[nodiscard]] bool is_linked(const Need& need, const Instance& target) const {
    const bool has_choice =
        need.relationship.target_index.is_null() && by_node_.at(target.node).size() > 1;
    const auto [first, last] = need.outgoing.relationships.equal_range(&target);
    return std::any_of(first, last, [&](const auto& link) {
      return link.second == need.position ||
             (has_choice && need.node.relationships[link.second].name == need.relationship.name);
    });
  }

  bool try_link(const Need& need, std::size_t at) {
    const Instance& target = *by_node_.at(need.relationship.target)[at];
    if (is_linked(need, target)) return false;
    const Parties link = ends(need, &target);
    if (!passes_filter(evaluator_, link)) return false;
    const std::vector<Share> shares = shares_of(evaluator_, link);
    for (const Share& share : shares) {
      if (!share.fits(taken_.get(target.id + share.name) + share.wanted)) return false;
    }
    if (++links_ > max_links) throw invalid(fmt::format("it makes more than {} links", max_links));
    for (const Share& share : shares) taken_[target.id + share.name] += share.wanted;
    need.source.links.push_back({need.position, target.id});
    need.outgoing.add(target, need.position);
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
    for (const Link* link : need.outgoing.earlier.get(need.relationship.target)) {
      const Relationship& was = current_.relationship_of(*old, *link);
      if (was.name != need.relationship.name) continue;
      const Instance* target = by_id_.get(link->target);
      if (target == nullptr && was.hosted && old->state != "uninitialized" &&
          old->state != "deleted") {
        throw invalid(fmt::format("its instance '{}' runs on '{}', which would be removed", old->id,
                                  link->target));
      }
      if (target != nullptr && need.relationship.target_index.is_null() &&
          need.links_made() < count) {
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
    std::size_t made = need.links_made();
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

  void set_hosts() {
    std::vector<Storey> storeys;
    for (const Instance& instance : instances_) {
      const Node& node = plan_.nodes.at(instance.node);
      Storey& storey = storeys.emplace_back(Storey{.is_host = node.host == node.name});
      const auto link = std::ranges::find_if(instance.links, [&](const Link& one) {
        return node.relationships[one.relationship].hosted;
      });
      if (link != instance.links.end()) storey.below = by_id_.position_of(link->target);
    }
    auto instance = instances_.begin();
    for (const std::optional<std::size_t> host : nearest_hosts(storeys)) {
      (instance++)->host = host ? std::optional{instances_[*host].id} : std::nullopt;
    }
  }

  const Plan& plan_;
  const Topology& current_;
  std::vector<Instance>& instances_;  ///< Those of one node are together, by index.
  Evaluator evaluator_{plan_};
  OrderedMap<Instance*> by_id_;  ///< In the same order.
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
