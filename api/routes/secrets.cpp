#include <fmt/format.h>

#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/edits.hpp"
#include "api/routes/routes.hpp"
#include "core/json.hpp"
#include "workflows/manager/json_schema.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

using http::Call;

Map show_without_value(const SecretRecord& secret, const http::Selection& /*selection*/) {
  return with_ownership({{"key", secret.name},
                         {"updated_at", show_time(secret.updated_at)},
                         {"is_hidden_value", secret.hidden},
                         {"schema", secret.schema},
                         {"provider_name", nullptr},
                         {"provider_options", nullptr}},
                        secret.ownership);
}

bool is_hidden_from(const Caller& caller, const SecretRecord& secret) {
  if (!secret.hidden || caller.role == Role::sys_admin) return false;
  return !caller.reach().controls(secret.ownership);
}

http::Response show(const Secrets& secrets, const Call& call) {
  const SecretRecord secret = secrets.get(call.caller.reach(), call.id);
  const http::Selection selection{call};
  Map fields = show_without_value(secret, selection);
  const Value value = secret.structured ? parse_json(secret.value) : Value{secret.value};
  fields.set("value", is_hidden_from(call.caller, secret) ? Value{""} : value);
  http::Response response = http::json_response(selection.apply(std::move(fields)));
  response.headers.set("cache-control", "no-store");
  return response;
}

SecretRecord changeable(SecretRecord secret, const Caller& caller) {
  if (!is_hidden_from(caller, secret)) return secret;
  throw Error{Error::Kind::forbidden,
              fmt::format("secret '{}' is hidden: only its creator and managers may change it",
                          secret.name)};
}

void require_fit(const Value& value, const Value& schema) {
  std::string reason;
  try {
    reason = why_misfit(value, schema);
  } catch (const Error& error) {
    throw invalid(fmt::format("'schema' cannot be used: {}", error.what()));
  }
  if (!reason.empty()) throw conflict("'value' does not fit the secret's schema: " + reason);
}

/// Unlike other fields, the value is never quoted back.
void set_value(SecretRecord& secret, const Value& value) {
  if (value.is_null() || value == Value{""}) throw invalid("'value' must not be empty");
  if (secret.schema.is_null() && !value.is_string()) {
    throw invalid("'value' must be a string, unless the secret has a 'schema'");
  }
  if (!secret.schema.is_null()) require_fit(value, secret.schema);
  secret.structured = !value.is_string();
  secret.value = secret.structured ? to_json(value) : value.as_string();
}

http::Response save(Secrets& secrets, const Call& call, const http::Fields& body,
                    SecretRecord& secret, bool exists) {
  if (body["provider_name"].truthy()) throw invalid("'provider_name' is not supported");
  secret.updated_at = current_time();
  secrets.put(secret, exists);
  return show(secrets, call);
}

http::Response create(Secrets& secrets, const Call& call) {
  check_id("secret name", call.id);
  const http::Fields body = call.body();
  const std::optional<SecretRecord> existing =
      body.flag("update_if_exists") ? secrets.find(call.caller.reach(), call.id) : std::nullopt;
  SecretRecord secret{call.id, call.caller.ownership(body.text("visibility").value_or(""))};
  // Clients send their defaults with a new value, which must not lay the secret open.
  if (existing) secret = changeable(*existing, call.caller);
  secret.hidden = secret.hidden || body.flag("is_hidden_value");
  if (body.has("schema")) secret.schema = body.map("schema");
  set_value(secret, body["value"]);
  return save(secrets, call, body, secret, existing.has_value());
}

http::Response edit(Store& store, const Call& call) {
  const http::Fields body = call.body();
  SecretRecord secret = changeable(store.secrets.get(call.caller.reach(), call.id), call.caller);
  widen_visibility(body, call.caller, secret.ownership);
  secret.hidden = body.boolean("is_hidden_value").value_or(secret.hidden);
  if (body.has("value")) set_value(secret, body["value"]);
  return save(store.secrets, call, body, secret, true);
}

}  // namespace

void add_secret_routes(http::Router& router, Manager& manager) {
  Secrets& secrets = manager.store.secrets;
  router.add("GET", "/secrets", [&](const Call& call) {
    const ListQuery query = http::list_query(call);
    return http::list_response(call, query, secrets.list(call.caller.reach(), query),
                               show_without_value);
  });
  router.add("GET", "/secrets/{id}", [&](const Call& call) { return show(secrets, call); });
  router.add("PUT", "/secrets/{id}",
             at_once(manager.store, [&](const Call& call) { return create(secrets, call); }));
  for (const char* path : {"/secrets/{id}", "/secrets/{id}/set-visibility"}) {
    router.add("PATCH", path,
               at_once(manager.store, [&](const Call& call) { return edit(manager.store, call); }));
  }
  router.add("DELETE", "/secrets/{id}", [&](const Call& call) {
    const SecretRecord secret = changeable(secrets.get(call.caller.reach(), call.id), call.caller);
    secrets.remove(secret.ownership.tenant, secret.name);
    return http::Response{204};
  });
}

}  // namespace tutti::api
