#include "cli/client/client.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "api/api.hpp"
#include "cli/client/remote.hpp"
#include "cli/environment.hpp"
#include "cli/local/executors.hpp"
#include "cli/local/setup.hpp"
#include "cli/settings/settings.hpp"
#include "cli/terminal/output.hpp"
#include "core/json.hpp"
#include "engine/model/diagnostic.hpp"
#include "plugins/common/http_client.hpp"
#include "storage/scheduler_role.hpp"

namespace tutti::cli {
namespace {

Error::Kind kind_of(int status) {
  switch (status) {
    case 401:
      return Error::Kind::unauthorized;
    case 403:
      return Error::Kind::forbidden;
    case 404:
      return Error::Kind::not_found;
    case 409:
      return Error::Kind::conflict;
    default:
      return status >= 500 ? Error::Kind::unavailable : Error::Kind::invalid;
  }
}

Value read_body(const std::string& body, int status = 200) {
  try {
    return parse_json(body);
  } catch (const Error&) {
    throw Error{
        status >= 500 ? Error::Kind::unavailable : Error::Kind::invalid,
        fmt::format("the server's answer (HTTP {}) is not JSON: is a Tutti daemon at that URL?",
                    status)};
  }
}

[[noreturn]] void throw_refusal(const http::Response& response) {
  const Value body = read_body(response.body, response.status);
  const std::string code = text_of(body["error_code"]);
  if (body["diagnostics"].truthy()) throw Rejection{diagnostics_from(body["diagnostics"]), code};
  std::string message = text_of(body["message"]);
  if (message.empty()) message = fmt::format("the server answered HTTP {}", response.status);
  if (response.status == 401) message += "\nSet TUTTI_TOKEN, or TUTTI_USERNAME and TUTTI_PASSWORD.";
  throw Error{kind_of(response.status), message, code};
}

void warn_of_local_options(const Arguments& arguments) {
  for (const auto& [name, given] :
       {std::pair{"--import-map", !arguments.import_map.empty()},
        std::pair{"--profile-path", !arguments.profile_path.empty()},
        std::pair{"--strict", arguments.strict}, std::pair{"--offline", arguments.offline},
        std::pair{"--plugins-dir", !arguments.plugins_dir.empty()}}) {
    if (given)
      print_warning(fmt::format("{} does not reach a daemon: give it to 'tutti serve'", name));
  }
}

}  // namespace

std::string path_of(std::string_view collection, std::string_view name) {
  if (name.empty() || name == "." || name == "..") {
    throw invalid(fmt::format("'{}' cannot be the name of one of the {}", name, collection));
  }
  return fmt::format("/{}/{}", collection, url_encode(name));
}

std::string text_of(const Value& value) {
  return value.is_null() ? std::string{} : value.as_string();
}

std::string daemon_url(const Arguments& arguments) {
  return !arguments.url.empty() || !arguments.data_dir.empty() ? arguments.url
                                                               : environment("TUTTI_URL");
}

Client::Client(const Arguments& arguments, Purpose purpose) : purpose_{purpose} {
  if (const std::string url = daemon_url(arguments); !url.empty()) {
    warn_of_local_options(arguments);
    handler_ = remote_handler(url, arguments.ca_file);
    return;
  }
  using Role = ManagerSettings::Role;
  const ManagerSettings settings =
      manager_settings(with_store_settings(arguments),
                       purpose == Purpose::workflows ? Role::embedded : Role::observer);
  data_folder_ = settings.data_folder;
  manager_ = std::make_unique<Manager>(settings, load_registry(arguments, settings));
  handler_ = api::trusted_handler(*manager_);
}

Client::~Client() = default;

std::string Client::send(std::string method, const std::string& path, const Query& query,
                         std::string body) {
  std::string target = "/api/v3.1" + path;
  char separator = '?';
  for (const auto& [name, value] : query) {
    target += fmt::format("{}{}={}", std::exchange(separator, '&'), name, url_encode(value));
  }
  http::Headers headers{{"content-type", "application/json"}};
  if (std::string tenant = environment("TUTTI_TENANT"); !tenant.empty()) {
    headers.set("tenant", std::move(tenant));
  }
  http::Response response = handler_({.method = std::move(method),
                                      .target = std::move(target),
                                      .headers = std::move(headers),
                                      .body = std::move(body)});
  if (response.status / 100 != 2) throw_refusal(response);
  return std::move(response.body);
}

Value Client::get(const std::string& path, const Query& query) {
  return read_body(send("GET", path, query));
}

std::optional<Value> Client::find(const std::string& path, const Query& query) {
  try {
    return get(path, query);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::not_found) throw;
    return std::nullopt;
  }
}

List Client::list(const std::string& path, Query query) {
  const auto is_size = [](const auto& parameter) { return parameter.first == "_size"; };
  if (std::none_of(query.begin(), query.end(), is_size))
    query.emplace_back("_get_all_results", "true");
  return std::move(get(path, query).as_map().at("items").as_list());
}

Value Client::put(const std::string& path, const Value& body) {
  return upload(path, {}, to_json(body));
}

Value Client::post(const std::string& path, const Value& body) {
  return read_body(send("POST", path, {}, to_json(body)));
}

Value Client::patch(const std::string& path, const Value& body, const Query& query) {
  return read_body(send("PATCH", path, query, to_json(body)));
}

void Client::remove(const std::string& path, const Query& query, const Value& body) {
  send("DELETE", path, query, body.is_null() ? "" : to_json(body));
}

Value Client::upload(const std::string& path, const Query& query, std::string bytes) {
  return read_body(send("PUT", path, query, std::move(bytes)));
}

std::string Client::download(const std::string& path) {
  return send("GET", path, {});
}

bool Client::others_run_workflows() const {
  if (manager_ && manager_->store.cluster() != nullptr) return true;
  return !is_embedded() || (purpose_ == Purpose::records && SchedulerRole::ring(data_folder_));
}

void Client::shut_down(Duration grace) {
  if (manager_) manager_->shut_down(grace);
}

}  // namespace tutti::cli
