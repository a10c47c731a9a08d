#include "plugins/aiorchestra/node.hpp"

#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/openstack/client/config.hpp"
#include "plugins/sdk/model.hpp"

namespace tutti::aiorchestra {
namespace {

constexpr const char* authorization_type = "tosca.nodes.openstack.authorization";

InstanceContext* nearest_authorization(InstanceContext& start) {
  std::vector<InstanceContext*> queue{&start};
  std::set<std::string> seen;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    InstanceContext* instance = queue[next];
    if (cloud::has_type(instance->node().type_hierarchy, authorization_type)) return instance;
    for (const InstanceContext::Related& related : instance->relationships()) {
      if (seen.insert(related.target->id()).second) queue.push_back(related.target);
    }
  }
  return nullptr;
}

std::string shares_of(const std::string& list) {
  return "_shares:" + list;
}

}  // namespace

Value Instance::get(std::string_view attribute) const {
  return context.runtime_properties().get(attribute);
}

std::string Instance::need(std::string_view attribute) const {
  std::string value = text(get(attribute));
  if (value.empty()) {
    cloud::refuse(fmt::format("the node '{}' has no {}: it is not created, or of the wrong type",
                              name(), attribute));
  }
  return value;
}

void Instance::set(const std::string& attribute, Value value) const {
  context.change_runtime_property({attribute},
                                  std::optional<Value>{std::in_place, std::move(value)});
}

void Instance::erase(std::string_view attributes) const {
  for (const std::string& attribute : split(attributes, " ")) {
    context.change_runtime_property({attribute}, std::nullopt);
  }
}

Node::Node(cloud::Attempt& its_attempt)
    : Instance{its_attempt.context.source() != nullptr ? *its_attempt.context.source()
                                                       : its_attempt.context.instance()},
      attempt{its_attempt} {
  hide_secrets_of(*this);
}

Client& Node::client() {
  if (client_) return *client_;
  // A node without a login has made nothing, so deleting it calls nobody and succeeds.
  Map config;
  if (InstanceContext* authorization = nearest_authorization(context)) {
    hide_secrets_of(Instance{*authorization});
    config = complete_config(attempt, authorization->properties());
  }
  return client_.emplace(attempt, std::move(config));
}

void Node::require_login() const {
  if (nearest_authorization(context) != nullptr) return;
  cloud::refuse(
      fmt::format("the node '{}' has no login: give it a requirement on a node of type {}", name(),
                  authorization_type));
}

cloud::Pace Node::pace() const {
  const Outcome polling = poll_again(attempt.context, "");
  return {.interval = polling.delay, .patience = polling.patience};
}

std::string Node::linked(std::string_view attribute, std::string_view what) const {
  std::string value = text(get(attribute));
  if (value.empty()) cloud::refuse(fmt::format("the node '{}' needs a link to {}", name(), what));
  return value;
}

Instance Node::target() const {
  return Instance{attempt.target()};
}

List Node::share_of(const std::string& list) const {
  return list_of(get(shares_of(list))[target().context.id()]);
}

void Node::set_share(const std::string& list, const List& items) const {
  const auto held = lock(*this);
  const Map shares = overlaid(map_of(get(shares_of(list))), {{target().context.id(), items}});
  Map kept;
  List all;
  for (const InstanceContext::Related& related : context.relationships()) {
    const std::string& id = related.target->id();
    const List& share = list_of(shares.get(id));
    if (share.empty() || kept.contains(id)) continue;
    kept.set(id, share);
    all.insert(all.end(), share.begin(), share.end());
  }
  if (all.empty()) {
    erase(list + " " + shares_of(list));
  } else {
    set(list, all);
    set(shares_of(list), kept);
  }
  attempt.context.checkpoint();
}

std::shared_ptr<void> Node::lock(const Instance& instance) const {
  const std::string& deployment = attempt.context.execution().deployment_id;
  std::shared_ptr<void> held =
      attempt.context.lock(fmt::format("aiorchestra {} {}", deployment, instance.context.id()));
  instance.context.refresh();
  return held;
}

void Node::hide_secrets_of(const Instance& instance) const {
  for (const char* attribute : {"auth_token", "private_key_content"}) {
    if (const Value secret = instance.get(attribute); secret.truthy()) {
      attempt.context.hide(text(secret));
    }
  }
}

}  // namespace tutti::aiorchestra
