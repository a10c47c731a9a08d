#include "api/routes/evaluator.hpp"

#include "core/error.hpp"
#include "workflows/scheduler/store_environment.hpp"

namespace tutti::api {

void Evaluator::evaluate_in(Value& value, Key deployment, const Scope& scope) {
  if (!wanted_ || !value.truthy()) return;
  StoreEnvironment environment{store_, store_.deployments.get(deployment)};
  environment.show_to(caller_.reach());
  const Topology& current = topology(deployment);
  try {
    value = evaluate(value, current, scope, environment);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::unavailable) throw;
    throw invalid(error.what(), "functions_evaluation_error");
  }
}

const Topology& Evaluator::topology(Key deployment) {
  const auto read = topologies_.find(deployment);
  if (read != topologies_.end()) return read->second;
  return topologies_.emplace(deployment, store_.deployments.topology(deployment)).first->second;
}

}  // namespace tutti::api
