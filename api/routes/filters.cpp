// Stored filters, the labels that rules ask about, and searches by rules.

#include <fmt/format.h>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/edits.hpp"
#include "api/routes/routes.hpp"
#include "core/text.hpp"
#include "workflows/manager/manager.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

using http::Call;

bool is_system_filter(const std::string& id) {
  return id.starts_with("csys-");
}

Map show(const FilterRecord& filter, const http::Selection& /*selection*/) {
  List all;
  List of_labels;
  List of_attributes;
  for (const FilterRule& rule : filter.rules) {
    all.push_back(to_value(rule));
    (rule.type == FilterRule::Type::label ? of_labels : of_attributes).push_back(all.back());
  }
  return with_ownership({{"id", filter.id},
                         {"value", std::move(all)},
                         {"labels_filter_rules", std::move(of_labels)},
                         {"attrs_filter_rules", std::move(of_attributes)},
                         {"is_system_filter", is_system_filter(filter.id)},
                         {"updated_at", show_time(filter.updated_at)}},
                        filter.ownership);
}

void require_users_own(const std::string& id) {
  if (is_system_filter(id)) {
    throw invalid(fmt::format("filter id '{}' has the reserved prefix csys-", id));
  }
}

/// Only the list itself knows which attributes it has, so the rules are tried on it.
void read_rules(const Store& store, const Call& call, const http::Fields& body,
                FilterRecord& filter) {
  filter.rules = read_filter_rules(body.list("filter_rules"));
  if (filter.rules.empty()) throw invalid("'filter_rules' must have a rule");
  const ListQuery trial{.size = 0, .rules = filter.rules};
  if (filter.resource == "blueprints") {
    static_cast<void>(store.blueprints.list(call.caller.reach(), trial));
  } else {
    static_cast<void>(store.deployments.list(call.caller.reach(), trial));
  }
}

void add_stored_filter_routes(http::Router& router, Store& store, const std::string& resource) {
  const std::string path = "/filters/" + resource;
  const auto named = [&store, resource](const Call& call) {
    return store.filters.get(call.caller.reach(), resource, call.id);
  };
  router.add("GET", path, [&store, resource](const Call& call) {
    const ListQuery query = http::list_query(call);
    return http::list_response(call, query,
                               store.filters.list(call.caller.reach(), resource, query), show);
  });
  router.add("GET", path + "/{id}",
             [named](const Call& call) { return http::item_response(call, named(call), show); });
  router.add("PUT", path + "/{id}", [&store, resource, named](const Call& call) {
    check_id("filter id", call.id);
    require_users_own(call.id);
    const http::Fields body = call.body();
    FilterRecord filter{
        .id = call.id, .ownership = new_ownership(body, call.caller), .resource = resource};
    read_rules(store, call, body, filter);
    store.filters.add(filter);
    return http::item_response(call, named(call), show);
  });
  const auto edit = [&store, named](const Call& call) {
    const http::Fields body = call.body();
    FilterRecord filter = named(call);
    require_users_own(call.id);
    require_a_change(body, {"filter_rules", "visibility"});
    if (body.has("filter_rules")) read_rules(store, call, body, filter);
    widen_visibility(body, call.caller, filter.ownership);
    store.filters.save(filter);
    return http::item_response(call, named(call), show);
  };
  router.add("PATCH", path + "/{id}", at_once(store, edit));
  router.add("DELETE", path + "/{id}", [&store, named](const Call& call) {
    const Key filter = named(call).key;
    require_users_own(call.id);
    store.filters.remove(filter);
    return http::Response{204};
  });
}

http::Response list_words(const Call& call, const Strings& words) {
  const ListQuery query = http::list_query(call);
  const Page<std::size_t> page = http::page_of(
      query, words.size(), {"value"},
      [&](std::size_t position, const std::string& /*field*/) { return words[position]; });
  List items;
  for (const std::size_t position : page.items) items.emplace_back(words[position]);
  return http::list_response(std::move(items), page.total, query);
}

void add_label_routes(http::Router& router, const Store& store, const std::string& resource) {
  router.add("GET", "/labels/" + resource, [&store, resource](const Call& call) {
    if (call.options().flag("_reserved")) return list_words(call, reserved_label_keys());
    return list_words(call, store.labels.keys(call.caller.reach(), resource));
  });
  router.add("GET", "/labels/" + resource + "/{key}", [&store, resource](const Call& call) {
    const Strings values = store.labels.values(call.caller.reach(), resource, ascii_lower(call.id));
    if (values.empty()) throw not_found("label key", call.id);
    return list_words(call, values);
  });
}

}  // namespace

void add_filter_routes(http::Router& router, Manager& manager) {
  for (const char* resource : {"blueprints", "deployments"}) {
    add_stored_filter_routes(router, manager.store, resource);
    add_label_routes(router, manager.store, resource);
  }
}

void add_search_routes(http::Router& router) {
  const Strings lists{"/blueprints",     "/deployments", "/nodes",
                      "/node-instances", "/secrets",     "/workflows"};
  const std::vector<http::Router::Route> routes = router.routes();  // a copy, as it will grow
  for (const http::Router::Route& route : routes) {
    if (route.method != "GET" || !contains(lists, route.path)) continue;
    // A search is its list: list_query finds the rules in the body.
    router.add("POST", "/searches" + route.path, route.action);
  }
}

}  // namespace tutti::api
