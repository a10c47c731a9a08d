#include "engine/tosca/substitution.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/clauses.hpp"
#include "engine/model/tosca.hpp"
#include "engine/reading/limits.hpp"
#include "engine/tosca/graft.hpp"

namespace tutti::tosca {
namespace {

/// A node of the plan whose directives have not been followed yet.
struct Pending {
  std::string name;
  const NodeTemplate* origin;
  std::vector<const Service*> within;  ///< The services that it came through.
};

class Substituter {
 public:
  Substituter(const std::deque<Service>& services, const Context& context)
      : services_{services}, plan_{context.plan} {}

  void run(Service& main) {
    plan_.nodes.reserve(main.nodes.size());
    for (auto& [name, node] : main.nodes) {
      if (!services_.empty()) add_guest(guests_, node.node);
      plan_.nodes.set(name, std::move(node.node));
      queue_.push_back({name, &node});
    }
    for (; !queue_.empty(); queue_.pop_front()) follow_directives(queue_.front());
  }

 private:
  void follow_directives(const Pending& pending) {
    const NodeTemplate& origin = *pending.origin;
    if (!plan_.nodes.contains(pending.name)) return;
    const Strings& directives = origin.directives;
    // Before 1.3 a node that has nothing to run is abstract without saying so.
    const bool implied = directives.empty() && version_of(origin.written.own()) < v1_3 &&
                         plan_.nodes.at(pending.name).operations.empty();
    std::string obstacle;
    if (implied) static_cast<void>(substitute(pending));
    for (const std::string& directive : directives) {
      if (directive == "create") return;
      obstacle = directive == "select"
                     ? "it is to be selected, and no node is shared between deployments"
                     : substitute(pending);
      if (obstacle.empty()) return;
    }
    if (!obstacle.empty())
      plan_.obstacles.push_back(fmt::format("node '{}' is abstract: {}", pending.name, obstacle));
  }

  /// A property that the template spells out, also by way of other nodes' properties.
  [[nodiscard]] std::optional<Value> read_property(const Node& self, const Call& call,
                                                   std::size_t depth = 0) const {
    if (call.name != "tosca.get_property" || depth > reading::max_depth) return std::nullopt;
    const List& path = call.arguments.as_list();
    if (!std::all_of(path.begin(), path.end(),
                     [](const Value& step) { return step.is_string(); }) ||
        path.size() < 2)
      return std::nullopt;
    const Node* node = path[0] == "SELF" ? &self : plan_.nodes.find(path[0].as_string());
    const bool of_capability = path.size() == 4 && path[1] == "CAPABILITY";
    if (node == nullptr || (path.size() != 2 && !of_capability)) return std::nullopt;
    const Value& value =
        (of_capability ? node->capabilities.get(path[2].as_string()).properties : node->properties)
            .get(path.back().as_string());
    if (const std::optional<Call> inner = as_call(value))
      return read_property(*node, *inner, depth + 1);
    return contains_call(value) ? std::nullopt : std::optional{value};
  }

  [[nodiscard]] std::optional<bool> passes(const Node& node, const Value& filter) const {
    try {
      return filter.is_null() ? true : judge_clause(filter, plan_, [&](const Call& call) {
        return read_property(node, call);
      });
    } catch (const Error&) {
      return false;  // As for a property that the node leaves without a value.
    }
  }

  /// Returns why it cannot be done; empty once it is.
  std::string substitute(const Pending& pending) {
    const Node& node = plan_.nodes.at(pending.name);
    const Item& place = pending.origin->written.own();
    std::string obstacle =
        fmt::format("no imported template has substitution mappings for type '{}'", node.type);
    place.grow_plan(services_.size());
    for (const Service& service : services_) {
      const bool recurs =
          std::find(pending.within.begin(), pending.within.end(), &service) != pending.within.end();
      if (!service.mapping || recurs || !service.mapping->node_type->is_a(*pending.origin->type))
        continue;
      const std::optional<bool> fits = passes(node, service.mapping->filter);
      if (!fits)
        return "which template stands in for it depends on inputs, and must be known at upload";
      obstacle = "it passes the filter of no template that could stand in for it";
      if (!*fits) continue;
      if (node.count.current != 1) return "a node that is substituted cannot have a count";
      place.grow_plan(service.written.node()->weight);
      graft(plan_, guests_, pending.name, service, place);
      for (const auto& [name, inner] : service.nodes) {
        Pending& added =
            queue_.emplace_back(Pending{inner_name(pending.name, name), &inner, pending.within});
        added.within.push_back(&service);
      }
      return {};
    }
    return obstacle;
  }

  const std::deque<Service>& services_;
  Plan& plan_;
  Guests guests_;
  std::deque<Pending> queue_;
};

}  // namespace

void add_nodes(Service& main, const std::deque<Service>& others, const Context& context) {
  Substituter{others, context}.run(main);
}

}  // namespace tutti::tosca
