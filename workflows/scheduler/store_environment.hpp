#pragma once

#include <functional>
#include <string>

#include "engine/functions/environment.hpp"
#include "storage/store.hpp"

namespace tutti {

/// Answers a deployment's functions from the store. It is for one thread at a time.
class StoreEnvironment : public Environment {
 public:
  using SecretObserver = std::function<void(const std::string& value)>;

  /// `on_secret` sees each secret that is read, also through another deployment's capability.
  StoreEnvironment(Store& store, DeploymentRecord deployment, SecretObserver on_secret = {});

  [[nodiscard]] Map runtime_properties(const std::string& instance) override;
  [[nodiscard]] std::string secret(const std::string& name) override;
  [[nodiscard]] Strings label(const std::string& key) override;
  [[nodiscard]] Value capability(const std::string& deployment, const std::string& name) override;
  [[nodiscard]] Strings deployment_group(const std::string& id) override;
  [[nodiscard]] Value system_value(const std::string& entity, const std::string& property) override;
  [[nodiscard]] OrderedMap<std::string> consumers() override;

 private:
  Store& store_;
  DeploymentRecord deployment_;
  SecretObserver on_secret_;
  Strings asking_;  ///< The capabilities whose evaluation led here, to find a cycle.
};

}  // namespace tutti
