#include "engine/functions/check.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/function.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/functions/plan_values.hpp"

namespace tutti {
namespace {

bool has_computed_argument(const Call& call) {
  const List& arguments = call.arguments.as_list();
  return std::any_of(arguments.begin(), arguments.end(), is_call);
}

/// Finds the cycles of get_property among properties, visiting each value once.
class CycleFinder {
 public:
  explicit CycleFinder(const Plan& plan) : plan_{plan} {}

  /// The cycle that the search enters at this property, if any, once `call` in it is followed.
  std::optional<std::string> take_cycle(const Call& call, const Place& place) {
    follow(call, place.node);
    auto found = cycles_.extract({place.node, place.property});
    return found ? std::optional{std::move(found.mapped())} : std::nullopt;
  }

 private:
  void follow(const Call& call, const std::string& self) {
    if (call.name != "get_property" || check_arguments(call.function, call.arguments, false))
      return;
    const KeyPath arguments = call.arguments.as_list();
    const std::string node = arguments[0] == Value{"SELF"} ? self : key_text(arguments[0]);
    const std::string property = key_text(arguments[1]);
    const Value* root = plan_.nodes.get(node).properties.find(property);
    if (root == nullptr || std::ssize(trail_) == max_evaluation_depth) return;
    const auto [reached, steps] = descend(*root, arguments.subspan(2), true);
    if (steps + 2 < arguments.size() && !is_call(*reached)) return;

    if (seen_.insert(reached).second) {
      trail_.emplace_back(reached, path_text(node, arguments.subspan(1, steps + 1)));
      for_each_call(*reached, [&](const Call& inner) { follow(inner, node); });
      trail_.pop_back();
      return;
    }
    Strings cycle;
    for (const auto& [value, name] : trail_) {
      if (value == reached || !cycle.empty()) cycle.push_back(name);
    }
    if (!cycle.empty()) cycles_.try_emplace({node, property}, describe_cycle(std::move(cycle)));
  }

  const Plan& plan_;
  std::unordered_set<const Value*> seen_;
  std::vector<std::pair<const Value*, std::string>> trail_;
  std::map<std::pair<std::string, std::string>, std::string> cycles_;
};

}  // namespace

class CallChecker::Walker {
 public:
  Walker(const Plan& plan, const Strings& incomplete_nodes)
      : plan_{plan}, incomplete_{incomplete_nodes.begin(), incomplete_nodes.end()}, cycles_{plan} {}

  [[nodiscard]] const Plan& plan() const { return plan_; }

  Problems check(const Value& value, const Place& place) {
    place_ = &place;
    walk(value);
    return std::exchange(problems_, {});
  }

 private:
  void walk(const Value& value) {
    if (const auto call = as_call(value)) {
      check_call(*call);
      walk_child(call->name, call->arguments);
    } else if (value.is_list()) {
      std::size_t position = 0;
      for (const Value& item : value.as_list()) walk_child(position++, item);
    } else if (value.is_map()) {
      for (const auto& [key, item] : value.as_map()) walk_child(key, item);
    }
  }

  void walk_child(Value key, const Value& child) {
    path_.push_back(std::move(key));
    walk(child);
    path_.pop_back();
  }

  /// The problem's path starts at the call's arguments.
  void report(const Call& call, Problem problem) {
    problem.path.insert(problem.path.begin(), call.name);
    problem.path.insert(problem.path.begin(), path_.begin(), path_.end());
    problem.message = fmt::format("{}: {}", call.name, problem.message);
    if (place_->kind == Place::Kind::input) problem.severity = Severity::warning;
    problems_.push_back(std::move(problem));
  }

  /// A search of all names for each of very many faults would take quadratic time.
  template <typename T>
  std::string suggest(std::string_view name, const OrderedMap<T>& known) {
    constexpr int max_suggestions = 100;
    return ++suggestions_ > max_suggestions ? "" : did_you_mean(name, known.keys());
  }

  void check_call(const Call& call) {
    const std::string_view since = call.function.since;
    const bool gated = plan_.dialect.starts_with("cloudify_dsl_") && plan_.dialect < since;
    if (gated && place_->kind != Place::Kind::input) {
      report(call,
             {.message = fmt::format("this function needs {} or later, but the blueprint is {}",
                                     since, plan_.dialect),
              .hint = "raise tosca_definitions_version in the main file"});
    }
    if (auto problem = check_arguments(call.function, call.arguments, true)) {
      report(call, std::move(*problem));
    } else if (call.name == "get_attribute" && place_->kind == Place::Kind::label) {
      report(call, {.message = "labels and deployment settings are fixed before there are "
                               "instances to read from"});
    } else if (is_call(call.subject())) {
      return;
    } else if (call.name == "get_input") {
      check_input(call);
    } else if (call.function.names_node) {
      check_node(call);
    }
  }

  void check_input(const Call& call) {
    const std::string name = key_text(call.subject());
    if (plan_.inputs.contains(name)) return;
    report(call, {call.arguments.is_list() ? List{0} : List{},
                  fmt::format("unknown input '{}'", name), suggest(name, plan_.inputs)});
  }

  void check_node(const Call& call) {
    // Cloudify checks nothing in a call that has a computed argument, and it may never be run.
    const Severity severity = has_computed_argument(call) ? Severity::warning : Severity::error;
    std::string name = key_text(call.subject());
    if (Parties{}.find(name) != nullptr) {
      if (place_->kind == Place::Kind::input) return;
      const bool in_node =
          place_->kind == Place::Kind::property || place_->kind == Place::Kind::node;
      const bool in_relationship = place_->kind == Place::Kind::relationship;
      if (name == "SELF" ? !in_node : !in_relationship) {
        const char* hint = in_relationship ? "use SOURCE or TARGET" : "name the node instead";
        return report(
            call, {{0}, misplaced(name), in_node ? "use SELF or a node's name" : hint, severity});
      }
      name = name == "TARGET" ? place_->target : place_->node;
    } else if (!plan_.nodes.contains(name) && !incomplete_.contains(name)) {
      return report(
          call,
          {{0}, fmt::format("unknown node '{}'", name), suggest(name, plan_.nodes), severity});
    }
    const Node* node = plan_.nodes.find(name);
    if (call.name == "get_property" && node != nullptr && !incomplete_.contains(name) &&
        severity == Severity::error) {
      check_property(call, *node);
    }
  }

  void check_property(const Call& call, const Node& node) {
    const KeyPath arguments = call.arguments.as_list();
    const std::string name = key_text(arguments[1]);
    const Value* property = node.properties.find(name);
    if (property == nullptr) {
      return report(call, {{1},
                           fmt::format("node '{}' has no property '{}'", node.name, name),
                           suggest(name, node.properties)});
    }
    const auto [reached, steps] = descend(*property, arguments.subspan(2), true);
    if (const std::size_t stuck = steps + 2; stuck < arguments.size() && !is_call(*reached)) {
      return report(call,
                    {{stuck},
                     fmt::format("'{}' {}", path_text(node.name, arguments.subspan(1, steps + 1)),
                                 why_missing(*reached, arguments[stuck])),
                     suggest_key(*reached, arguments[stuck])});
    }
    if (place_->kind != Place::Kind::property) return;
    if (auto cycle = cycles_.take_cycle(call, *place_)) {
      report(call,
             {{}, std::move(*cycle), "no deployment can be created from this", Severity::warning});
    }
  }

  const Plan& plan_;
  std::set<std::string> incomplete_;
  CycleFinder cycles_;
  int suggestions_ = 0;

  // The check that is under way.
  const Place* place_ = nullptr;
  List path_;
  Problems problems_;
};

CallChecker::CallChecker(const Plan& plan, const Strings& incomplete_nodes)
    : walker_{std::make_unique<Walker>(plan, incomplete_nodes)} {}

CallChecker::~CallChecker() = default;

Problems CallChecker::check(const Value& value, const Place& place) {
  return walker_->check(value, place);
}

Strings CallChecker::unused_inputs() const {
  const Plan& plan = walker_->plan();
  std::set<std::string> used;
  bool computed = false;
  const std::function<void(const Call&)> note = [&](const Call& call) {
    if (call.name != "get_input") return;
    computed = computed || is_call(call.subject());
    used.insert(key_text(call.subject()));
  };
  const auto search = [&](const Parameters& parameters) {
    for (const auto& [name, parameter] : parameters) {
      if (parameter.default_value) for_each_call(*parameter.default_value, note);
      for (const Constraint& rule : parameter.constraints) for_each_call(rule.argument, note);
    }
  };
  for_each_value(plan, [&](const Value& value, const Site&) { for_each_call(value, note); });
  search(plan.inputs);
  for (const auto& [name, workflow] : plan.workflows) search(workflow.parameters);
  for (const auto& [name, group] : plan.groups) for_each_call(group.policies, note);

  Strings unused = computed ? Strings{} : plan.inputs.keys();
  std::erase_if(unused, [&](const std::string& name) { return used.contains(name); });
  return unused;
}

}  // namespace tutti
