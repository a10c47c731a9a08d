#include "api/http/errors.hpp"

#include <filesystem>
#include <utility>

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/log.hpp"
#include "engine/model/diagnostic.hpp"
#include "storage/filter_rule.hpp"

namespace tutti::http {
namespace {

int status_of(const Error& error) {
  static const OrderedMap<int> by_code{{"blueprint_in_use", 405},
                                       {"plugin_in_use", 405},
                                       {"request_too_large_error", 413},
                                       {"unsupported_content_type_error", 415},
                                       {"headers_too_large_error", 431}};
  if (const int* status = by_code.find(error.code())) return *status;
  switch (error.kind()) {
    case Error::Kind::invalid:
      return 400;
    case Error::Kind::unauthorized:
      return 401;
    case Error::Kind::forbidden:
      return 403;
    case Error::Kind::not_found:
      return 404;
    case Error::Kind::conflict:
      return 409;
    case Error::Kind::unavailable:
      break;
  }
  return 503;
}

Map error_body(std::string_view code, std::string_view message) {
  return {{"message", message}, {"error_code", code}, {"server_traceback", nullptr}};
}

}  // namespace

Response json_response(const Value& body, int status) {
  return {status, {{"content-type", "application/json"}}, to_json(body)};
}

Response error_response(int status, std::string_view code, std::string_view message) {
  return json_response(error_body(code, message), status);
}

Response error_response(const Error& error) {
  Map body = error_body(error.code(), error.what());
  if (const auto* rejection = dynamic_cast<const Rejection*>(&error)) {
    body.set("diagnostics", to_value(rejection->diagnostics()));
  }
  if (const auto* bad_rule = dynamic_cast<const InvalidFilterRule*>(&error)) {
    for (const auto& [name, value] : bad_rule->details()) body.set(name, value);
  }
  Response response = json_response(std::move(body), status_of(error));
  if (response.status == 401) response.headers.set("www-authenticate", R"(Basic realm="tutti")");
  return response;
}

Response guarded(const std::function<Response()>& handler) {
  try {
    return handler();
  } catch (const Error& error) {
    return error_response(error);
  } catch (const std::filesystem::filesystem_error& error) {
    return error_response(unavailable(error.what()));
  } catch (const std::exception& error) {
    log(LogLevel::error, fmt::format("a request failed unexpectedly: {}", error.what()));
    return error_response(500, "internal_server_error",
                          fmt::format("internal error: {}", error.what()));
  }
}

Error body_too_large(std::size_t limit) {
  return invalid(fmt::format("the request's body is over the limit of {} bytes", limit),
                 "request_too_large_error");
}

Error headers_too_large(std::size_t limit) {
  return invalid(fmt::format("the request's headers are over the limit of {} bytes", limit),
                 "headers_too_large_error");
}

}  // namespace tutti::http
