#include <fmt/format.h>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/edits.hpp"
#include "api/routes/requests.hpp"
#include "api/routes/routes.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::api {
namespace {

using http::Call;
using http::Fields;

struct ShowGroup {
  const Store& store;
  Reach reach;

  Map operator()(const DeploymentGroupRecord& group, const http::Selection& selection) const {
    Strings members;
    if (selection.wants({"deployment_ids"})) {
      members = store.deployments.keys(reach, members_of(group.key)).keys();
    }
    return with_ownership({{"id", group.id},
                           {"description", or_null(group.description)},
                           {"default_blueprint_id", or_null(group.blueprint_id)},
                           {"default_inputs", group.default_inputs},
                           {"deployment_ids", members},
                           {"labels", show_labels(group.labels)},
                           {"creation_counter", group.creation_counter}},
                          group.ownership);
  }
};

http::Response show(const Store& store, const Call& call) {
  const Reach reach = call.caller.reach();
  return http::item_response(call, store.deployment_groups.get(reach, call.id),
                             ShowGroup{store, reach});
}

MemberSelector read_selector(const Fields& fields) {
  MemberSelector selector{.filter_id = fields.text("filter_id").value_or(""),
                          .rules = read_filter_rules(fields.list("filter_rules")),
                          .from_group = fields.text("deployments_from_group").value_or("")};
  if (fields.has("deployment_ids")) selector.ids = fields.strings("deployment_ids");
  return selector;
}

std::vector<CreateRequest> read_new_deployments(const Fields& fields) {
  constexpr std::size_t most = 5000;
  const List items = fields.list("new_deployments");
  if (items.size() > most) {
    throw invalid(fmt::format("'new_deployments' takes at most {} in one request", most));
  }
  std::vector<CreateRequest> requests;
  for (const Value& item : items) {
    if (!item.is_map()) throw invalid("each of 'new_deployments' must be an object");
    const Fields given{item.as_map()};
    requests.push_back(read_creation(given, given.text("id").value_or("")));
  }
  return requests;
}

DeploymentGroupRecord edited_group(const Store& store, const Call& call, const Fields& body) {
  DeploymentGroupRecord group{.id = call.id};
  if (auto stored = store.deployment_groups.find(call.caller.reach(), call.id)) {
    group = std::move(*stored);
    // The client says `tenant` unless it is told otherwise, so that is no request to narrow.
    if (group.ownership.visibility != "global")
      widen_visibility(body, call.caller, group.ownership);
  } else {
    group.ownership = new_ownership(body, call.caller);
  }
  group.description = body.text("description").value_or(group.description);
  if (body.has("default_inputs")) group.default_inputs = body.map("default_inputs");
  if (body["blueprint_id"].truthy()) {
    group.blueprint_id = body.required_text("blueprint_id");
    group.blueprint = store.blueprints.get(call.caller.usable(), group.blueprint_id).key;
  }
  replace_labels(body, call.caller, group.labels);
  return group;
}

http::Response put(Manager& manager, const Call& call) {
  const Fields body = call.body();
  const Store& store = manager.store;
  const auto group = [&] { return edited_group(store, call, body); };
  GroupChange change{.add = read_selector(body), .new_deployments = read_new_deployments(body)};
  change.replace = change.add.is_given();
  manager.groups.save(call.caller, group, change);
  return show(store, call);
}

http::Response change_members(Manager& manager, const Call& call) {
  const Fields body = call.body();
  const auto group = [&] {
    return manager.store.deployment_groups.get(call.caller.reach(), call.id);
  };
  require_a_change(body, {"add", "remove"});
  const Fields add{body.map("add")};
  manager.groups.save(call.caller, group,
                      {.add = read_selector(add),
                       .remove = read_selector(Fields{body.map("remove")}),
                       .new_deployments = read_new_deployments(add)});
  return show(manager.store, call);
}

}  // namespace

void add_deployment_group_routes(http::Router& router, Manager& manager) {
  DeploymentGroups& groups = manager.store.deployment_groups;
  router.add("GET", "/deployment-groups", [&](const Call& call) {
    const ListQuery query = http::list_query(call);
    const Reach reach = call.caller.reach();
    return http::list_response(call, query, groups.list(reach, query),
                               ShowGroup{manager.store, reach});
  });
  router.add("GET", "/deployment-groups/{id}",
             [&](const Call& call) { return show(manager.store, call); });
  router.add("PUT", "/deployment-groups/{id}",
             [&](const Call& call) { return put(manager, call); });
  router.add("PATCH", "/deployment-groups/{id}",
             [&](const Call& call) { return change_members(manager, call); });
  router.add("DELETE", "/deployment-groups/{id}", [&](const Call& call) {
    const Fields options = call.options();
    const DeploymentGroupRecord group = groups.get(call.caller.reach(), call.id);
    if (options.flag("delete_deployments")) {
      manager.groups.remove_members(call.caller, group,
                                    {options.flag("force"), options.flag("recursive")});
    }
    groups.remove(group);
    return http::Response{204};
  });
}

}  // namespace tutti::api
