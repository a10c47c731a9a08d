#include "workflows/manager/family.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "workflows/manager/dependencies.hpp"

namespace tutti {
namespace {

bool is_component(const Store& store, Key deployment, const std::string& parent) {
  return std::ranges::any_of(store.deployments.consumers(deployment), [&](const Consumer& use) {
    return use.id == parent && use.reason.starts_with(use_reason::component);
  });
}

}  // namespace

Family::Family(Store& store, const DeploymentRecord& head, Key owner) {
  members_.push_back({head});
  positions_.set(head.id, 0);
  for (std::size_t next = 0; next < members_.size(); ++next) {
    const DeploymentRecord parent = members_[next].deployment;
    members_[next].users = dependents(store, parent, owner);
    for (const std::string& id : children_of(store, parent.key)) {
      auto child = store.deployments.find(head.ownership.tenant, id);
      // An older one had a parent of the same name, which was deleted by force.
      if (!child || child->key < parent.key || positions_.contains(id)) continue;
      const std::size_t position = members_.size();
      const std::size_t goes_with =
          is_component(store, child->key, parent.id) ? members_[next].owner : position;
      members_.push_back({std::move(*child), next, goes_with});
      positions_.set(id, position);
    }
  }
}

std::vector<Family::Departure> Family::departures() const {
  std::vector<Departure> order;
  std::vector<bool> seen(members_.size());
  for (std::size_t member = 1; member < members_.size(); ++member) {
    if (members_[member].owner == member && !seen[member]) add_departure(member, seen, order);
  }
  return order;
}

void Family::add_departure(std::size_t member, std::vector<bool>& seen,
                           std::vector<Departure>& order) const {
  seen[member] = true;
  Departure departure{members_[member].deployment.id};
  for (const std::string& id : members_[member].users) {
    const std::size_t* position = positions_.find(id);
    if (position == nullptr) continue;
    const std::size_t user = members_[*position].owner;
    // A child goes before its parent, even if the parent reads its capabilities.
    if (descends_from(member, user)) continue;
    if (!seen[user]) add_departure(user, seen, order);
    departure.after.push_back(members_[user].deployment.id);
  }
  order.push_back(std::move(departure));
}

bool Family::descends_from(std::size_t member, std::size_t ancestor) const {
  while (member > ancestor) member = members_[member].parent;
  return member == ancestor;
}

void Family::require_idle(std::string_view action, const std::string& code) const {
  for (const Member& member : members_) {
    const DeploymentRecord::LatestExecution& latest = member.deployment.latest;
    if (has_ended(latest.status)) continue;
    throw invalid(fmt::format("cannot {} deployment '{}': '{}' is busy with '{}' "
                              "(execution {}); wait for that, or cancel it",
                              action, members_[0].deployment.id, member.deployment.id,
                              latest.workflow, latest.id),
                  code);
  }
}

void Family::require_no_outside_users(std::string_view action) const {
  for (const Member& member : members_) {
    for (const std::string& user : member.users) {
      if (positions_.contains(user)) continue;
      throw invalid(fmt::format("cannot {} deployment '{}' without force: '{}' is used by '{}'",
                                action, members_[0].deployment.id, member.deployment.id, user),
                    "dependent_exists_error");
    }
  }
}

}  // namespace tutti
