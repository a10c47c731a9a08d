#pragma once

#include <optional>
#include <string>
#include <utility>

#include "workflows/scheduler/store_environment.hpp"

namespace tutti {

/// A stage's topology has the states that it began with, so an attempt asks the store for them.
class AttemptEnvironment final : public StoreEnvironment {
 public:
  /// `deployment` must outlive it.
  AttemptEnvironment(Store& store, const DeploymentRecord& deployment, SecretObserver on_secret)
      : StoreEnvironment{store, deployment, std::move(on_secret)},
        instances_{store.instances},
        own_{deployment} {}

  [[nodiscard]] std::optional<std::string> live_state(const std::string& instance) override {
    ListQuery query;
    query.filters.set("deployment_id", {own_.id});
    query.filters.set("id", {instance});
    const auto found = instances_.list(Reach{own_.ownership.tenant}, query).items;
    if (found.empty()) return std::nullopt;
    return found.front().instance.state;
  }

 private:
  const Instances& instances_;
  const DeploymentRecord& own_;
};

}  // namespace tutti
