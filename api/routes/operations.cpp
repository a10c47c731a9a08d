#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/routes.hpp"

namespace tutti::api {
namespace {

Map show(const OperationRecord& operation, const http::Selection& /*selection*/) {
  const TaskProgress& progress = operation.progress;
  return {{"id", operation.id},
          {"name", operation.subject.operation},
          {"type", "RemoteWorkflowTask"},
          {"state", to_string(progress.state)},
          {"execution_id", operation.execution_id},
          {"node_id", or_null(operation.subject.node)},
          {"node_instance_id", or_null(operation.subject.instance)},
          {"source_id", or_null(operation.subject.source)},
          {"target_id", or_null(operation.subject.target)},
          {"attempt", progress.retry_number + 1},
          {"max_retries", progress.max_retries},
          {"started_at", show_time(progress.started_at)},
          {"ended_at", show_time(progress.ended_at)},
          {"retry_at", show_time(progress.due_at)},
          {"pending_since", show_time(progress.pending_since)},
          {"message", progress.message}};
}

}  // namespace

void add_operation_routes(http::Router& router, Manager& manager) {
  router.add("GET", "/operations", [&](const http::Call& call) {
    ListQuery query = http::list_query(call);
    query.filters.erase("skip_internal");  // no others are listed
    return http::list_response(call, query,
                               manager.store.history.operations(call.caller.reach(), query), show);
  });
}

}  // namespace tutti::api
