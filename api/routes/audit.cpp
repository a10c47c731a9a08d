#include "api/http/listing.hpp"
#include "api/routes/access_routes.hpp"
#include "api/routes/common_fields.hpp"

namespace tutti::api {
namespace {

using http::Call;

Map show(const AuditEntry& entry, const http::Selection& /*selection*/) {
  std::string created_at = format_time(entry.at);
  created_at.pop_back();  // Cloudify's audit log alone has no Z.
  return {{"id", entry.key},
          {"ref_table", entry.resource},
          {"ref_id", or_null(entry.subject)},
          {"ref_identifier",
           Map{{"id", or_null(entry.subject)}, {"tenant_name", or_null(entry.tenant)}}},
          {"operation", entry.operation},
          {"creator_name", entry.user},
          {"execution_id", or_null(entry.execution_id)},
          {"created_at", created_at},
          {"request", entry.request},
          {"address", or_null(entry.address)},
          {"failed", entry.failed}};
}

/// The usual conventions, and beside them this route's own words for paging, order and time.
ListQuery read_query(const Call& call) {
  const http::Fields options = call.options();
  ListQuery query = http::list_query(call, options.integer("size", 0).value_or(100));
  for (const char* own : {"since", "before", "order_by", "desc", "offset", "size"}) {
    query.filters.erase(own);
  }
  query.offset = options.integer("offset", 0).value_or(query.offset);
  query.sort.push_back({options.text("order_by").value_or("id"), options.flag("desc")});
  query.ranges.push_back(
      {"created_at", options.text("since").value_or(""), options.text("before").value_or("")});
  return query;
}

}  // namespace

void add_audit_routes(http::Router& router, Audit& audit) {
  router.add("GET", "/audit", [&](const Call& call) {
    const ListQuery query = read_query(call);
    return http::list_response(call, query, audit.list(query), show);
  });
  router.add("DELETE", "/audit", [&](const Call& call) {
    const http::Fields options = call.options();
    const std::optional<Time> before = options.time("before");
    if (!before) throw invalid("'before' is required");
    for (const char* name : {"creator_name", "execution_id"}) {
      if (options.has(name)) throw invalid("the audit log is cut by time only: send just 'before'");
    }
    return http::json_response(Map{{"deleted", audit.remove_before(*before)}});
  });
}

}  // namespace tutti::api
