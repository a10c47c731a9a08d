#include "storage/webhooks.hpp"

#include <boost/url/parse.hpp>
#include <fmt/format.h>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/edits.hpp"
#include "api/routes/routes.hpp"
#include "api/webhooks/message.hpp"
#include "core/text.hpp"
#include "plugins/common/http_client.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

using http::Call;

Map show(const WebhookRecord& webhook, const http::Selection& /*selection*/) {
  return with_ownership({{"id", webhook.id},
                         {"url", printable_url(webhook.url)},
                         {"secret", or_null(webhook.secret)},
                         {"deployment_id", or_null(webhook.deployment_id)},
                         {"workflow_id", or_null(webhook.workflow)},
                         {"statuses", webhook.statuses}},
                        webhook.ownership);
}

Map show_without_secret(WebhookRecord webhook, const http::Selection& selection) {
  webhook.secret.clear();
  return show(webhook, selection);
}

Map show_delivery(const DeliveryRecord& delivery, const http::Selection& /*selection*/) {
  return {{"id", delivery.execution.empty() ? "" : message_id(delivery)},
          {"created_at", show_time(delivery.created_at)},
          {"state", delivery.state},
          {"attempts", delivery.attempts},
          {"next_attempt_at", show_time(delivery.due_at)},
          {"error", or_null(delivery.error)},
          {"execution", delivery.execution}};
}

void check_url(const std::string& text) {
  const auto url = boost::urls::parse_uri(text);
  if (!url || url->encoded_host().empty() || text.size() > 2048 ||
      !contains(Strings{"http", "https"}, ascii_lower(url->scheme()))) {
    throw invalid("'url' must be an http or https URL of at most 2048 characters");
  }
}

void apply(const http::Fields& body, WebhookRecord& webhook) {
  webhook.url = body.text("url").value_or(webhook.url);
  webhook.secret = body.text("secret").value_or(webhook.secret);
  webhook.deployment_id = body.text("deployment_id").value_or(webhook.deployment_id);
  webhook.workflow = body.text("workflow_id").value_or(webhook.workflow);
  if (body.has("statuses")) webhook.statuses = body.strings("statuses");

  check_url(webhook.url);
  check_webhook_secret(webhook.secret);
  if (!webhook.deployment_id.empty()) check_id("deployment id", webhook.deployment_id);
  if (!webhook.workflow.empty()) check_display_text("'workflow_id'", webhook.workflow);
  for (const std::string& status : webhook.statuses) {
    if (contains({"terminated", "failed", "cancelled"}, status)) continue;
    throw invalid(
        fmt::format("'statuses' may hold terminated, failed and cancelled, not '{}'", status));
  }
}

http::Response create(Webhooks webhooks, const Call& call) {
  check_id("webhook id", call.id);
  WebhookRecord webhook{
      .id = call.id, .ownership = call.caller.ownership(), .secret = new_webhook_secret()};
  apply(call.body(), webhook);
  webhooks.add(webhook);
  return http::item_response(call, webhook, show, 201);
}

}  // namespace

void add_webhook_routes(http::Router& router, Manager& manager) {
  const auto webhooks = [&manager] { return manager.store.part<Webhooks>(); };
  const auto named = [=](const Call& call) { return webhooks().get(call.caller.reach(), call.id); };
  router.add("GET", "/webhooks", [=](const Call& call) {
    const ListQuery query = http::list_query(call);
    return http::list_response(call, query, webhooks().list(call.caller.reach(), query),
                               show_without_secret);
  });
  router.add("PUT", "/webhooks/{id}", [=](const Call& call) { return create(webhooks(), call); });
  router.add("GET", "/webhooks/{id}", [=](const Call& call) {
    return http::item_response(call, named(call), show_without_secret);
  });
  const auto edit = [=](const Call& call) {
    WebhookRecord webhook = named(call);
    apply(call.body(), webhook);
    webhooks().save(webhook);
    return http::item_response(call, webhook, show_without_secret);
  };
  router.add("PATCH", "/webhooks/{id}", at_once(manager.store, edit));
  router.add("DELETE", "/webhooks/{id}", [=](const Call& call) {
    webhooks().remove(named(call).key);
    return http::Response{204};
  });
  router.add("GET", "/webhooks/{id}/deliveries", [=](const Call& call) {
    const ListQuery query = http::list_query(call);
    return http::list_response(call, query, webhooks().deliveries(named(call).key, query),
                               show_delivery);
  });
}

}  // namespace tutti::api
