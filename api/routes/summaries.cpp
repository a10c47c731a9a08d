#include <fmt/format.h>

#include "api/http/listing.hpp"
#include "api/routes/routes.hpp"
#include "core/text.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::api {
namespace {

using Count = std::function<Tallies(const Reach&, const ListQuery&, const Strings& fields)>;

/// `tallies` are in the order of their values.
std::vector<Map> nest(const Tallies& tallies, const std::string& kind, const Strings& fields) {
  std::vector<Map> items;
  for (const Tally& tally : tallies) {
    if (items.empty() || items.back().get(fields[0]) != tally.values[0]) {
      items.push_back({{fields[0], tally.values[0]}, {kind, 0}});
      if (fields.size() > 1) items.back().set("by " + fields[1], List{});
    }
    Map& item = items.back();
    item.set(kind, item.get(kind).as_integer() + tally.count);
    if (fields.size() == 1) continue;
    List& parts = item.at("by " + fields[1]).as_list();
    parts.emplace_back(Map{{fields[1], tally.values[1]}, {kind, tally.count}});
  }
  return items;
}

void add_summary(http::Router& router, const std::string& kind, Strings allowed, Count count) {
  allowed.insert(allowed.end(), {"tenant_name", "visibility"});
  router.add(
      "GET", "/summary/" + kind, [kind, allowed, count = std::move(count)](const http::Call& call) {
        const http::Fields options = call.options();
        const auto field = [&](const char* parameter) {
          std::string name = options.required_text(parameter);
          if (contains(allowed, name)) return name;
          throw invalid(fmt::format("'{}' must be one of {}, not '{}'", parameter,
                                    join(allowed, ", "), name));
        };
        Strings fields{field("_target_field")};
        if (options["_sub_field"].truthy()) fields.push_back(field("_sub_field"));

        const ListQuery query = http::list_query(call);
        const std::vector<Map> items =
            nest(count(call.caller.reach(), query, fields), kind, fields);
        const ListQuery paging{.sort = query.sort, .offset = query.offset, .size = query.size};
        return http::list_response(call, paging, items, {fields[0], kind});
      });
}

}  // namespace

void add_summary_routes(http::Router& router, Manager& manager) {
  const Store& store = manager.store;
  add_summary(router, "blueprints", {}, std::bind_front(&Blueprints::summary, &store.blueprints));
  add_summary(router, "deployments",
              {"blueprint_id", "site_name", "deployment_status", "installation_status"},
              std::bind_front(&Deployments::summary, &store.deployments));
  add_summary(router, "nodes", {"deployment_id"},
              std::bind_front(&Instances::node_summary, &store.instances));
  add_summary(router, "node_instances", {"deployment_id", "node_id", "state", "host_id", "index"},
              std::bind_front(&Instances::summary, &store.instances));
  add_summary(router, "executions",
              {"status", "status_display", "blueprint_id", "deployment_id", "workflow_id"},
              std::bind_front(&Executions::summary, &store.executions));
  add_summary(router, "execution_schedules", {"deployment_id", "workflow_id", "recurrence"},
              std::bind_front(&Schedules::summary, &store.schedules));
}

}  // namespace tutti::api
