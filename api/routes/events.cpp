#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/routes.hpp"

namespace tutti::api {

void add_event_routes(http::Router& router, Manager& manager) {
  router.add("DELETE", "/events", [&](const http::Call& call) {
    const ListQuery asked = http::list_query(call);
    if (!asked.filters.contains("deployment_id")) throw invalid("'deployment_id' is missing");
    const std::int64_t count =
        manager.store.history.remove_events(call.caller.reach(), {.filters = asked.filters,
                                                                  .ranges = asked.ranges,
                                                                  .search = asked.search,
                                                                  .search_name = asked.search_name,
                                                                  .filter_ids = asked.filter_ids});
    return http::list_response(List{count}, 1, asked);
  });
  router.add("GET", "/events", [&](const http::Call& call) {
    ListQuery query = http::list_query(call, 10'000);
    if (const auto seen = call.options().integer("_after", 0)) {
      if (query.filters.get("execution_id").size() != 1) {
        throw invalid("'_after' needs exactly one 'execution_id'");
      }
      query.ranges.push_back({"sequence", std::to_string(*seen + 1)});
      if (query.sort.empty()) query.sort.push_back({"sequence"});
    }
    return http::list_response(
        call, query, manager.store.history.events(call.caller.reach(), query),
        [](const EventRecord& event, const http::Selection&) { return show_event(event); });
  });
}

}  // namespace tutti::api
