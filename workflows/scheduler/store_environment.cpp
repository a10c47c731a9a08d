#include "workflows/scheduler/store_environment.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "engine/functions/evaluate.hpp"
#include "workflows/manager/caller.hpp"
#include "workflows/scheduler/masker.hpp"

namespace tutti {

StoreEnvironment::StoreEnvironment(Store& store, DeploymentRecord deployment,
                                   SecretObserver on_secret)
    : store_{store}, deployment_{std::move(deployment)}, on_secret_{std::move(on_secret)} {
  // Others may change a shared deployment and read its outputs, so it acts for nobody by itself.
  if (deployment_.ownership.visibility != "private") user_.clear();
}

const Reach& StoreEnvironment::reach() {
  if (!reach_ && !reader_ && user_.empty()) {
    reach_.emplace();
    reach_->tenant = deployment_.ownership.tenant;
    reach_->joined = {reach_->tenant};
    reach_->globals = true;
  }
  if (!reach_) {
    reach_ = Caller::acting_as(store_.accounts, reader_ ? reader_->user : user_,
                               deployment_.ownership.tenant)
                 .usable();
  }
  return *reach_;
}

std::string StoreEnvironment::masked(std::string_view text) const {
  Masker masker;
  for (const auto& [key, secret] : *secrets_read_) masker.hide(secret.value);
  return masker.mask(text);
}

Map StoreEnvironment::runtime_properties(const std::string& instance) {
  return store_.instances.runtime_properties(deployment_.key, instance);
}

SecretRecord StoreEnvironment::read_secret(const std::string& name) {
  SecretRecord secret = store_.secrets.get(reach(), name);
  if (reader_ && !reader_->admits(secret.ownership)) throw not_found("secret", name);
  if (reader_ && secret.hidden && !reader_->controls(secret.ownership)) {
    throw Error{Error::Kind::forbidden, fmt::format("the value of secret '{}' is hidden", name)};
  }
  if (on_secret_) on_secret_(secret.value);
  secrets_read_->set(secret.ownership.tenant + "/" + name, secret);
  return secret;
}

std::string StoreEnvironment::secret(const std::string& name) {
  return read_secret(name).value;
}

Value StoreEnvironment::secret_value(const std::string& name) {
  const SecretRecord stored = read_secret(name);
  return stored.structured ? parse_json(stored.value) : Value{stored.value};
}

Strings StoreEnvironment::label(const std::string& key) {
  Strings values;
  for (const Label& label : deployment_.labels) {
    if (label.key == ascii_lower(key)) values.push_back(label.value);
  }
  return values;
}

Value StoreEnvironment::capability(const std::string& deployment, const std::string& name) {
  // It is evaluated in the provider's own tenant, as the provider publishes it.
  StoreEnvironment provider{store_, store_.deployments.get(reach(), deployment), on_secret_};
  if (reader_ && !reader_->admits(provider.deployment_.ownership)) {
    throw not_found("deployment", deployment);
  }
  const std::string asked = fmt::format("'{}' of '{}'", name, deployment);
  provider.secrets_read_ = secrets_read_;
  provider.asking_ = asking_;
  provider.asking_.push_back(asked);
  if (contains(asking_, asked)) {
    throw invalid("capabilities depend on each other: " + join(provider.asking_, " needs "));
  }
  const Topology topology = store_.deployments.topology(provider.deployment_.key);
  const Output* capability = topology.plan().capabilities.find(name);
  if (capability == nullptr) {
    const std::string hint = did_you_mean(name, topology.plan().capabilities.keys());
    throw Error{Error::Kind::not_found,
                fmt::format("deployment '{}' has no capability '{}'{}{}", deployment, name,
                            hint.empty() ? "" : "; ", hint)};
  }
  return evaluate(capability->value, topology, {}, provider);
}

Strings StoreEnvironment::deployment_group(const std::string& id) {
  const Key group = store_.deployment_groups.get(reach(), id).key;
  return store_.deployments.keys(reach(), members_of(group)).keys();
}

Value StoreEnvironment::system_value(const std::string& entity, const std::string& property) {
  const Map values{{"tenant", Map{{"name", deployment_.ownership.tenant}}},
                   {"deployment", Map{{"id", deployment_.id},
                                      {"name", deployment_.display_name},
                                      {"blueprint", deployment_.blueprint_id},
                                      {"owner", deployment_.ownership.created_by}}}};
  return values.at(entity).as_map().at(property);
}

OrderedMap<std::string> StoreEnvironment::consumers() {
  OrderedMap<std::string> names;
  for (const Consumer& consumer : store_.deployments.consumers(deployment_.key)) {
    const bool is_shown = reader_ || user_.empty();
    if (is_shown) {
      const auto record = store_.deployments.find(deployment_.ownership.tenant, consumer.id);
      if (!record || !(reader_ ? *reader_ : reach()).admits(record->ownership)) continue;
    }
    names.set(consumer.id, consumer.display_name);
  }
  return names;
}

}  // namespace tutti
