#pragma once

#include <functional>
#include <optional>
#include <string>

#include "api/http/server.hpp"
#include "core/files.hpp"
#include "plugins/common/address_policy.hpp"
#include "workflows/manager/manager.hpp"
#include "workflows/manager/retention.hpp"

namespace tutti::api {

struct ServeOptions {
  http::ServerOptions server;
  AddressPolicy webhook_policy;
  RetentionSettings retention;

  /// For the user `admin`, if the store has no user yet. Without it the password is random.
  std::optional<std::string> admin_password;

  /// Optional. Answers, without credentials, for the paths that are not the API's.
  http::Handler pages;

  /// Told where a random password was written.
  std::function<void(const Path& file)> on_password_written;
  /// Told "http://127.0.0.1:8080" once requests are answered.
  std::function<void(const std::string& url)> on_listening;
  /// Called on SIGHUP. An Error from it is logged.
  std::function<void()> on_hangup;
};

/// Serves the REST API, with authentication, until SIGINT or SIGTERM; then shuts the manager down.
/// SIGHUP reloads the certificate, if there is one. systemd is kept informed. Throws Error if it
/// cannot listen.
void serve(Manager& manager, const ServeOptions& options);

}  // namespace tutti::api
