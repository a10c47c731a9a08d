#include "engine/functions/evaluate.hpp"

#include <fmt/format.h>

#include "engine/functions/evaluator.hpp"

namespace tutti {

Parties parties_of(const Scope& scope, const Topology& topology) {
  const auto party = [&](const std::string& id) {
    if (id.empty()) return Party{};
    const Instance& instance = topology.at(id);
    return Party{&topology.node_of(instance), &instance};
  };
  Parties parties{party(scope.self), party(scope.source), party(scope.target)};
  if (scope.relationship && parties.source.node != nullptr) {
    parties.relationship = &parties.source.node->relationships.at(*scope.relationship);
  }
  return parties;
}

Value evaluate(const Value& value, const Topology& topology, const Scope& scope,
               Environment& environment) {
  return Evaluator{topology, environment}.evaluate(value, parties_of(scope, topology));
}

Map evaluate_each(const Map& values, const Topology& topology, const Scope& scope,
                  Environment& environment) {
  Evaluator evaluator{topology, environment};
  const Parties parties = parties_of(scope, topology);
  Map results;
  for (const auto& [name, value] : values) {
    try {
      results.set(name, evaluator.evaluate(value, parties));
    } catch (const Error& error) {
      throw Error{error.kind(), fmt::format("cannot evaluate '{}': {}", name, error.what()),
                  error.code()};
    }
  }
  return results;
}

Map evaluate_outputs(const OrderedMap<Output>& outputs, const Topology& topology,
                     Environment& environment) {
  Evaluator evaluator{topology, environment};
  Map results;
  for (const auto& [name, output] : outputs) {
    try {
      results.set(name, evaluator.evaluate(output.value, {}));
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::unavailable) throw;
      results.set(name, fmt::format("<ERROR: {}>", error.what()));
    }
  }
  return results;
}

}  // namespace tutti
