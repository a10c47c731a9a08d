#pragma once

#include "api/http/router.hpp"
#include "workflows/manager/manager.hpp"

// One function, and one file, for each resource. The manager must outlive the router.

namespace tutti::api {

void add_blueprint_routes(http::Router& router, Manager& manager);
void add_config_routes(http::Router& router, Manager& manager);
void add_deployment_group_routes(http::Router& router, Manager& manager);
void add_deployment_routes(http::Router& router, Manager& manager);
void add_deployment_update_routes(http::Router& router, Manager& manager);
void add_evaluation_routes(http::Router& router, Manager& manager);
void add_event_routes(http::Router& router, Manager& manager);
void add_execution_group_routes(http::Router& router, Manager& manager);
void add_execution_routes(http::Router& router, Manager& manager);
void add_filter_routes(http::Router& router, Manager& manager);
void add_manager_routes(http::Router& router, Manager& manager);
void add_monitoring_routes(http::Router& router, Manager& manager);
void add_node_instance_routes(http::Router& router, Manager& manager);
void add_node_routes(http::Router& router, Manager& manager);
void add_operation_routes(http::Router& router, Manager& manager);
void add_plugin_routes(http::Router& router, Manager& manager);
void add_schedule_routes(http::Router& router, Manager& manager);
void add_secret_routes(http::Router& router, Manager& manager);
void add_site_routes(http::Router& router, Manager& manager);
void add_stream_routes(http::Router& router, Manager& manager);
void add_summary_routes(http::Router& router, Manager& manager);
void add_token_routes(http::Router& router, Manager& manager);
void add_webhook_routes(http::Router& router, Manager& manager);
void add_workflow_routes(http::Router& router, Manager& manager);

/// For the lists that the router has by then.
void add_search_routes(http::Router& router);

}  // namespace tutti::api
