// What dashboards and monitoring systems poll.

#include <ctime>

#include <unistd.h>

#include <fmt/format.h>

#include "api/http/errors.hpp"
#include "api/http/meter.hpp"
#include "api/openapi/document.hpp"
#include "api/routes/routes.hpp"
#include "api/routes/status_fields.hpp"
#include "core/text.hpp"
#include "core/version.hpp"

namespace tutti::api {
namespace {

using http::Call;
using http::metric_heading;

/// A series for each word of `values`, also while it is zero. Users may make up states, and their
/// words must not reach other tenants: those are summed as "other".
std::string gauges(std::string_view name, std::string_view help, std::string_view label,
                   std::string_view values, const CountsByName& counts) {
  CountsByName series;
  for (const std::string& value : split(values, " ")) series.set(value, 0);
  for (const auto& [value, count] : counts)
    series[series.contains(value) ? value : "other"] += count;
  std::string text = metric_heading(name, "gauge", help);
  for (const auto& [value, count] : series) {
    text += fmt::format("{}{{{}=\"{}\"}} {}\n", name, label, value, count);
  }
  return text;
}

std::string store_metrics(const Census& census) {
  return gauges("tutti_deployments", "Deployments.", "status",
                "good in_progress requires_attention", census.deployments) +
         gauges("tutti_node_instances", "Node instances.", "state",
                "uninitialized initializing creating created configuring configured starting "
                "started stopping stopped deleting deleted",
                census.instances) +
         gauges("tutti_executions", "Executions in the store.", "status",
                "scheduled queued pending started cancelling force_cancelling kill_cancelling "
                "terminated failed cancelled",
                census.executions) +
         gauges("tutti_webhook_deliveries", "Messages to webhooks in the store.", "state",
                "pending delivered failed", census.deliveries);
}

std::string process_metrics(Time started_at) {
  const auto single = [](const char* name, const char* type, const char* help, auto value) {
    return metric_heading(name, type, help) + fmt::format("{} {}\n", name, value);
  };
  const long resident_pages = std::stol(split(read_file("/proc/self/statm"), " ").at(1));
  return metric_heading("tutti_build_info", "gauge", "The program's version.") +
         fmt::format("tutti_build_info{{version=\"{}\"}} 1\n", version()) +
         single("process_start_time_seconds", "gauge", "When the daemon started.",
                to_seconds(started_at.time_since_epoch())) +
         single("process_cpu_seconds_total", "counter", "Processor time, without that of scripts.",
                static_cast<double>(std::clock()) / CLOCKS_PER_SEC) +
         single("process_resident_memory_bytes", "gauge", "Memory in use.",
                resident_pages * ::sysconf(_SC_PAGESIZE));
}

}  // namespace

void add_monitoring_routes(http::Router& router, Manager& manager) {
  const auto statuses = manager.store.part<Statuses>();
  router.add("GET", "/deployments/{id}/status", [statuses](const Call& call) {
    return http::json_response(show_status(statuses.get(call.caller.reach(), call.id)));
  });
  router.add("GET", "/metrics", [statuses, started_at = current_time()](const Call&) {
    return http::Response{200,
                          {{"content-type", "text/plain; version=0.0.4; charset=utf-8"},
                           {"cache-control", "no-store"}},
                          store_metrics(statuses.census()) + process_metrics(started_at)};
  });
  router.add("GET", "/openapi.json",
             [](const Call& call) { return http::json_response(openapi_document(*call.router)); });
}

}  // namespace tutti::api
