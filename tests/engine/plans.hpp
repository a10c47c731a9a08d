#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/deploy/expand.hpp"
#include "engine/model/diagnostic.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"
#include "engine/yaml/read_value.hpp"

// Plans built without the parser, for tests of what comes after it.

namespace tutti::testing {

inline Value yaml(std::string_view text) {
  return read_yaml_value(text, "test.yaml");
}
inline Map yaml_map(std::string_view text) {
  return yaml(text).as_map();
}

class PlanBuilder {
 public:
  PlanBuilder& input(const std::string& name, Parameter declaration = {}) {
    plan.inputs.set(name, std::move(declaration));
    return *this;
  }

  PlanBuilder& node(const std::string& name, Value count = 1, std::string_view properties = "{}") {
    plan.nodes.set(name,
                   {.name = name, .properties = yaml_map(properties), .count = {std::move(count)}});
    return *this;
  }

  PlanBuilder& host(const std::string& name, int count = 1) {
    node(name, count);
    last().host = name;
    return *this;
  }

  /// This and `to` relate the node that was added last.
  PlanBuilder& in(const std::string& container) {
    to(container);
    last().relationships.back().contained = true;
    return *this;
  }

  PlanBuilder& to(const std::string& target, const std::string& connection = "all_to_all") {
    const std::string type = "cloudify.relationships.depends_on";
    last().relationships.push_back(
        {type, {type}, target, false, {{"connection_type", connection}}});
    return *this;
  }

  PlanBuilder& group(const std::string& name, Value count, Strings members) {
    plan.scaling_groups.set(name, {std::move(members), {std::move(count)}});
    return *this;
  }

  Plan plan{.dialect = "cloudify_dsl_1_5"};

 private:
  Node& last() { return (plan.nodes.end() - 1)->second; }
};

/// Counts up, so the ids of one node are in order: "web_1", "web_2"...
inline SuffixSource counter(int last = 0) {
  return [last]() mutable { return std::to_string(++last); };
}

inline Topology deployed(const Plan& plan) {
  return {plan, expand(plan, counter())};
}

/// The Rejection that `action` throws; one without diagnostics if it throws none.
inline Rejection rejection_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Rejection& rejection) {
    return rejection;
  }
  return Rejection{{}};
}

}  // namespace tutti::testing
