#include "api/serve.hpp"

#include <thread>
#include <utility>

#include <fmt/format.h>

#include "api/api.hpp"
#include "api/http/conditional.hpp"
#include "api/http/errors.hpp"
#include "api/memory_trimmer.hpp"
#include "api/service_manager.hpp"
#include "api/signals.hpp"
#include "api/webhooks/courier.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "storage/feed.hpp"

namespace tutti::api {
namespace {

/// Decides who answers for a path.
struct Site {
  Api& api;
  const Store& store;
  const ServeOptions& options;
  MemoryTrimmer& trimmer;

  http::Response operator()(const http::Request& request) const {
    http::Response response = answer(request);
    http::make_conditional(request, response);
    trimmer.note_work();
    return response;
  }

 private:
  [[nodiscard]] http::Response answer(const http::Request& request) const {
    const std::string_view target = request.target;
    const std::string_view path = target.substr(0, target.find('?'));
    if (path == "/metrics" || path == "/api/v3.1/metrics") return metrics(request);
    if (path == "/healthz") return health(request);
    const bool is_api = path == "/api" || path.starts_with("/api/");
    return is_api || !options.pages ? api.handle(request) : options.pages(request);
  }

  [[nodiscard]] http::Response metrics(http::Request request) const {
    request.target = "/api/v3.1/metrics";
    http::Response response = api.handle(request);
    if (response.status == 200) response.body += options.server.meter->text();
    return response;
  }

  /// Anyone may ask, so only the log has the cause.
  [[nodiscard]] http::Response health(const http::Request& request) const {
    try {
      static_cast<void>(store.part<Feed>().end());
    } catch (const Error& error) {
      log(LogLevel::warning, error.what());
      return http::json_response("FAIL", 503);
    }
    return api.handle(request);
  }
};

/// Calls `listener` after each commit, for as long as it lives.
class Subscription {
 public:
  Subscription(const Store& store, std::function<void()> listener) : feed_{store.part<Feed>()} {
    feed_.listen(std::move(listener));
  }
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  ~Subscription() { feed_.listen(nullptr); }

 private:
  Feed feed_;
};

void reload(const ServeOptions& options) {
  try {
    if (options.on_hangup) options.on_hangup();
  } catch (const Error& error) {
    log(LogLevel::error, fmt::format("the old settings stay: {}", error.what()));
  }
  if (!options.server.tls) return;
  try {
    options.server.tls->reload();
    log(LogLevel::info, "the certificate has been reloaded");
  } catch (const Error& error) {
    log(LogLevel::error, fmt::format("{}; the old certificate stays", error.what()));
  }
}

std::string url_of(const http::ServerOptions& options, std::uint16_t port) {
  const std::string host = contains(options.host, ":") ? "[" + options.host + "]" : options.host;
  return fmt::format("{}://{}:{}", options.tls ? "https" : "http", host, port);
}

/// A second signal cuts the grace period short.
void shut_down(Manager& manager, const Signals& signals) {
  const Duration grace = manager.settings.shutdown_grace;
  log(LogLevel::info,
      fmt::format("stopping; running operations have {} to finish", format_duration(grace)));
  const std::jthread graceful{[&] {
    manager.shut_down(grace);
    Signals::stop();
  }};
  signals.wait();
  manager.shut_down({});
}

}  // namespace

void serve(Manager& manager, const ServeOptions& options) {
  const ServiceManager systemd;
  Store& store = manager.store;
  const auto file =
      create_first_admin(store.accounts, manager.settings.data_folder, options.admin_password);
  if (file && options.on_password_written) options.on_password_written(*file);

  Api api{manager, Api::Access::credentials};
  const Signals signals{[&options] { reload(options); }};
  MemoryTrimmer trimmer{[&store] { store.drop_caches(); }};
  http::Server server{options.server, Site{api, store, options, trimmer},
                      [&](const http::Request& head) { api.admit(head); }};
  Courier courier{store.part<Webhooks>(), options.webhook_policy};
  const Subscription subscription{store, [&] {
                                    server.announce_news();
                                    courier.wake();
                                    trimmer.note_work();
                                  }};
  const Retention retention{store, options.retention};
  manager.dispatcher.start();
  const std::string url = url_of(options.server, server.port());
  if (options.on_listening) options.on_listening(url);
  systemd.ready("Listening on " + url);
  signals.wait();
  systemd.stopping(manager.settings.shutdown_grace);
  // With the server up, so that clients see how far their executions came.
  shut_down(manager, signals);
}

}  // namespace tutti::api
