#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/routes.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

using http::Call;

Map show_without_value(const SecretRecord& secret, const http::Selection& /*selection*/) {
  return with_ownership({{"key", secret.name},
                         {"updated_at", show_time(secret.updated_at)},
                         {"is_hidden_value", secret.hidden},
                         {"schema", nullptr},
                         {"provider_name", nullptr},
                         {"provider_options", nullptr}},
                        secret.ownership);
}

Map show(const SecretRecord& secret, const http::Selection& selection) {
  Map fields = show_without_value(secret, selection);
  fields.set("value", secret.value);
  return fields;
}

std::string read_value(const http::Fields& body) {
  // Unlike other fields, it is not quoted back.
  if (!body["value"].is_string() || !body["value"].truthy()) {
    throw invalid("'value' must be a string that is not empty");
  }
  return body["value"].as_string();
}

http::Response store_secret(Secrets& secrets, const Call& call, const http::Fields& body,
                            SecretRecord secret, bool replace) {
  if (body["provider_name"].truthy()) throw invalid("'provider_name' is not supported");
  if (const auto visibility = body.text("visibility")) {
    secret.ownership.visibility = call.caller.ownership(*visibility).visibility;
  }
  secret.hidden = body.boolean("is_hidden_value").value_or(secret.hidden);
  secret.updated_at = current_time();
  secrets.put(secret, replace);
  return http::item_response(call, secrets.get(call.caller.tenant, call.id), show);
}

}  // namespace

void add_secret_routes(http::Router& router, Manager& manager) {
  Secrets& secrets = manager.store.secrets;
  router.add("GET", "/secrets", [&](const Call& call) {
    const ListQuery query = http::list_query(call);
    return http::list_response(call, query, secrets.list(call.caller.tenant, query),
                               show_without_value);
  });
  router.add("GET", "/secrets/{id}", [&](const Call& call) {
    return http::item_response(call, secrets.get(call.caller.tenant, call.id), show);
  });
  router.add("PUT", "/secrets/{id}", [&](const Call& call) {
    check_id("secret name", call.id);
    const http::Fields body = call.body();
    return store_secret(secrets, call, body, {call.id, call.caller.ownership(), read_value(body)},
                        body.flag("update_if_exists"));
  });
  router.add("PATCH", "/secrets/{id}", [&](const Call& call) {
    const http::Fields body = call.body();
    SecretRecord secret = secrets.get(call.caller.tenant, call.id);
    if (body.has("value")) secret.value = read_value(body);
    return store_secret(secrets, call, body, std::move(secret), true);
  });
  router.add("DELETE", "/secrets/{id}", [&](const Call& call) {
    secrets.remove(call.caller.tenant, call.id);
    return http::Response{204};
  });
}

}  // namespace tutti::api
