#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "engine/functions/environment.hpp"
#include "storage/store.hpp"

namespace tutti {

/// Answers a deployment's functions from the store. It is for one thread at a time.
class StoreEnvironment : public Environment {
 public:
  using SecretObserver = std::function<void(const std::string& value)>;

  /// `on_secret` sees each secret that is read, also through another deployment's capability.
  StoreEnvironment(Store& store, DeploymentRecord deployment, SecretObserver on_secret = {});

  /// Secrets and other deployments are looked up as the deployment's creator, or else as this user.
  void act_as(const std::string& user) { user_ = user; }

  /// For results that go back to whoever asked for them: only what they could read by themselves.
  void show_to(Reach reader) { reader_ = std::move(reader); }

  /// So far, also through another deployment's capability.
  [[nodiscard]] const OrderedMap<SecretRecord>& secrets_read() const { return *secrets_read_; }
  /// `text` without those.
  [[nodiscard]] std::string masked(std::string_view text) const;

  [[nodiscard]] Map runtime_properties(const std::string& instance) override;
  [[nodiscard]] std::string secret(const std::string& name) override;
  [[nodiscard]] Value secret_value(const std::string& name) override;
  [[nodiscard]] Strings label(const std::string& key) override;
  [[nodiscard]] Value capability(const std::string& deployment, const std::string& name) override;
  [[nodiscard]] Strings deployment_group(const std::string& id) override;
  [[nodiscard]] Value system_value(const std::string& entity, const std::string& property) override;
  [[nodiscard]] OrderedMap<std::string> consumers() override;

 private:
  [[nodiscard]] const Reach& reach();
  [[nodiscard]] SecretRecord read_secret(const std::string& name);

  Store& store_;
  DeploymentRecord deployment_;
  SecretObserver on_secret_;
  std::string user_ = deployment_.ownership.created_by;
  std::optional<Reach> reach_;  ///< The user's, once it is needed.
  std::optional<Reach> reader_;
  std::shared_ptr<OrderedMap<SecretRecord>> secrets_read_ =
      std::make_shared<OrderedMap<SecretRecord>>();
  Strings asking_;  ///< The capabilities whose evaluation led here, to find a cycle.
};

}  // namespace tutti
