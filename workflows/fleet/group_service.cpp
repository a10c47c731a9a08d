#include "workflows/fleet/group_service.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text.hpp"
#include "workflows/manager/names.hpp"

namespace tutti {
namespace {

/// Says which deployment an Error from `step` is about.
template <typename Step>
auto for_member(const std::string& id, const Step& step) {
  try {
    return step();
  } catch (const Error& error) {
    throw Error{error.kind(), fmt::format("deployment '{}': {}", id, error.what()), error.code()};
  }
}

/// A group's labels go onto all of its members, so only one who may change them all changes those.
void check_relabelling(const Store& store, const Caller& caller,
                       const DeploymentGroupRecord& group) {
  if (group.key == 0) return;
  const std::vector<Label> before = store.deployment_groups.get(caller.reach(), group.id).labels;
  const auto is_same = [](const Label& one, const Label& other) {
    return one.key == other.key && one.value == other.value;
  };
  if (std::is_permutation(before.begin(), before.end(), group.labels.begin(), group.labels.end(),
                          is_same)) {
    return;
  }
  const ListQuery members = members_of(group.key);
  if (store.deployments.keys(caller.reach(), members).size() ==
      store.deployments.keys(caller.tenant, members).size()) {
    return;
  }
  throw Error{Error::Kind::forbidden,
              fmt::format("cannot change the 'labels' of deployment group '{}': it has another "
                          "user's private deployment",
                          group.id)};
}

std::string filled_in(std::string text, const OrderedMap<std::string>& placeholders) {
  for (const auto& [name, value] : placeholders)
    text = replace_all(text, fmt::format("{{{}}}", name), value);
  return text;
}

}  // namespace

std::vector<Key> GroupService::select(const Caller& caller, const MemberSelector& selector) const {
  std::vector<Key> keys;
  const auto add = [&](const ListQuery& query) {
    OrderedMap<Key> found = store_.deployments.keys(caller.reach(), query);
    for (const auto& [id, key] : found) keys.push_back(key);
    return found;
  };
  if (selector.ids && !selector.ids->empty()) {
    const OrderedMap<Key> found = add({.filters = {{"id", *selector.ids}}});
    for (const std::string& id : *selector.ids) {
      if (!found.contains(id)) throw not_found("deployment", id);
    }
  }
  if (!selector.filter_id.empty()) add({.filter_ids = {selector.filter_id}});
  if (!selector.rules.empty()) add({.rules = selector.rules});
  if (!selector.from_group.empty()) {
    add(members_of(store_.deployment_groups.get(caller.usable(), selector.from_group).key));
  }
  return keys;
}

void GroupService::complete(const Caller& caller, const DeploymentGroupRecord& group,
                            std::vector<CreateRequest>& requests) const {
  if (requests.empty()) return;
  if (!group.blueprint) {
    throw conflict(
        fmt::format("deployment group '{}' needs a 'blueprint_id' for new deployments", group.id));
  }
  const Value declared_id =
      store_.blueprints.plan(*group.blueprint).deployment_settings.get("id_template");
  std::int64_t count = group.creation_counter;
  std::set<std::string> ids;
  for (CreateRequest& request : requests) {
    const OrderedMap<std::string> placeholders{{"group_id", group.id},
                                               {"uuid", random_uuid()},
                                               {"blueprint_id", group.blueprint_id},
                                               {"count", std::to_string(++count)},
                                               {"site_name", request.site_name}};
    if (request.id.empty()) {
      request.id = declared_id.is_string() ? declared_id.as_string() : "{group_id}-{uuid}";
    }
    request.id = filled_in(request.id, placeholders);
    if (request.display_name) request.display_name = filled_in(*request.display_name, placeholders);
    request.blueprint_id = group.blueprint_id;
    // Only a sys_admin may make something global, and anyone in its tenant may extend such a group.
    request.visibility = group.ownership.visibility == "private" ? "private" : "tenant";
    for (const auto& [name, value] : group.default_inputs) {
      if (!request.inputs.contains(name)) request.inputs.set(name, value);
    }
    for (const Label& label : group.labels) {
      request.labels.emplace_back(Map{{"key", label.key}, {"value", label.value}});
    }
    if (!ids.insert(request.id).second) {
      throw conflict(fmt::format("'new_deployments' has the id '{}' twice", request.id));
    }
    for_member(request.id, [&] { deployments_.check(caller, request); });
  }
}

Key GroupService::store_group(const Caller& caller, const DeploymentGroupRecord& group,
                              const GroupChange& change) {
  check_id("deployment group id", group.id);
  check_relabelling(store_, caller, group);
  for (const std::string& parent : label_values(group.labels, parent_label)) {
    require_parent(store_, caller, parent);
  }

  MemberChange members{select(caller, change.add), select(caller, change.remove)};
  if (change.replace) {
    const std::set<Key> staying{members.added.begin(), members.added.end()};
    for (const auto& [id, key] : store_.deployments.keys(caller.reach(), members_of(group.key))) {
      if (!staying.contains(key)) members.removed.push_back(key);
    }
  }
  const Key key = store_.deployment_groups.save(group, members);
  store_.deployment_groups.count_creations(key, std::ssize(change.new_deployments));
  return key;
}

void GroupService::save(const Caller& caller, const std::function<DeploymentGroupRecord()>& wanted,
                        const GroupChange& change) {
  std::optional<Key> key;
  std::vector<CreateRequest> requests;
  while (!key) {
    // Checking thousands of deployments takes too long to hold up other writers for it.
    const DeploymentGroupRecord checked = wanted();
    requests = change.new_deployments;
    complete(caller, checked, requests);
    store_.at_once([&] {
      const DeploymentGroupRecord group = wanted();
      const bool numbers_are_free = group.creation_counter == checked.creation_counter;
      if (numbers_are_free || requests.empty()) key = store_group(caller, group, change);
    });
  }
  for (CreateRequest& request : requests) {
    request.group = key;
    for_member(request.id, [&] { deployments_.create(caller, request); });
  }
}

void GroupService::remove_members(const Caller& caller, const DeploymentGroupRecord& group,
                                  RemoveOptions options) {
  store_.deployment_groups.require_idle(group);
  deployments_.remove_together(store_.deployments.list(caller.reach(), members_of(group.key)).items,
                               options);
}

std::string GroupService::start(const Caller& caller, const std::string& deployment_group,
                                ExecutionGroupRecord group,
                                const std::function<Submission(const std::string&)>& prepare) {
  dispatcher_.require_scheduler();
  const DeploymentGroupRecord members =
      store_.deployment_groups.get(caller.reach(), deployment_group);
  group.id = random_uuid();
  group.ownership = caller.ownership();
  group.ownership.visibility = members.ownership.visibility;
  group.deployment_group = members.key;

  std::vector<Submission> submissions;
  for (const std::string& id :
       store_.deployments.keys(caller.reach(), members_of(members.key)).keys()) {
    submissions.push_back(for_member(id, [&] { return prepare(id); }));
  }
  attend(store_.execution_groups.add(group, std::move(submissions)));
  return group.id;
}

void GroupService::save(const ExecutionGroupRecord& group) {
  attend(store_.execution_groups.save(group));
}

void GroupService::cancel(Key group, CancelMode mode) {
  attend(store_.execution_groups.cancel(group, mode, current_time()));
}

void GroupService::resume(Key group, bool force) {
  dispatcher_.require_scheduler();
  attend(store_.execution_groups.resume(group, force));
}

void GroupService::attend(const std::vector<Key>& executions) {
  for (const Key execution : executions) dispatcher_.attend(execution);
}

}  // namespace tutti
