#pragma once

#include <string>
#include <string_view>

#include "engine/functions/evaluate.hpp"
#include "tests/engine/plans.hpp"

namespace tutti::testing {

struct FakeEnvironment : Environment {
  Value held = yaml(R"(
    secrets: {word: hunter2, account: '{"keys": ["k0", {"get_secret": "word"}]}'}
    labels: {zone: [a, b], csys-obj-parent: [base]}
    capabilities: {base: {net: {cidr: 10/8}, size: 1}, edge: {size: 2}, bare: {}}
  )");
  OrderedMap<Map> properties;

  static const Value& found(const Value& map, std::string_view what, const std::string& name) {
    if (map.find(name) == nullptr) throw not_found(what, name);
    return map[name];
  }

  Map runtime_properties(const std::string& instance) override { return properties.get(instance); }
  std::string secret(const std::string& name) override {
    return found(held["secrets"], "secret", name).as_string();
  }
  Strings label(const std::string& key) override {
    return held["labels"][key].is_null() ? Strings{} : held["labels"][key].as_strings();
  }
  Value capability(const std::string& deployment, const std::string& name) override {
    return found(held["capabilities"][deployment], "capability", name);
  }
  Strings deployment_group(const std::string&) override { return {"edge", "bare", "base"}; }
  Value system_value(const std::string& entity, const std::string& property) override {
    return entity + "/" + property;
  }
  OrderedMap<std::string> consumers() override { return {{"shop", "The shop"}}; }
};

/// A deployment in which to evaluate expressions.
struct Running {
  explicit Running(const Plan& plan = {}) : topology{deployed(plan)} {}

  Value operator()(std::string_view expression, const Scope& scope = {}) {
    return evaluate(yaml(expression), topology, scope, environment);
  }
  [[nodiscard]] std::string id(std::string_view node, std::size_t number = 0) const {
    return topology.instances_of(node).at(number)->id;
  }

  Topology topology;
  FakeEnvironment environment;
};

}  // namespace tutti::testing
