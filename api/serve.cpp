#include "api/serve.hpp"

#include <csignal>
#include <thread>

#include <semaphore.h>

#include <fmt/format.h>

#include "api/api.hpp"
#include "api/auth/authenticator.hpp"
#include "api/http/server.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace tutti::api {
namespace {

/// Catches SIGINT and SIGTERM for as long as it lives.
class StopSignals {
 public:
  StopSignals() {
    sem_init(&received, 0, 0);
    struct sigaction action {};
    action.sa_handler = [](int) { wake(); };
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, &earlier_interrupt_);
    sigaction(SIGTERM, &action, &earlier_terminate_);
  }
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals() {
    sigaction(SIGINT, &earlier_interrupt_, nullptr);
    sigaction(SIGTERM, &earlier_terminate_, nullptr);
  }

  static void wake() { sem_post(&received); }
  static void wait() {
    while (sem_wait(&received) != 0) continue;
  }

 private:
  static inline sem_t received;
  struct sigaction earlier_interrupt_ {};
  struct sigaction earlier_terminate_ {};
};

/// A second signal cuts the grace period short.
void shut_down(Manager& manager) {
  const Duration grace = manager.settings.shutdown_grace;
  log(LogLevel::info,
      fmt::format("stopping; running operations have {} to finish", format_duration(grace)));
  const std::jthread graceful{[&] {
    manager.shut_down(grace);
    StopSignals::wake();
  }};
  StopSignals::wait();
  manager.shut_down({});
}

http::Handler make_site(http::Handler api, http::Handler pages) {
  return [api = std::move(api), pages = std::move(pages)](const http::Request& request) {
    const std::string path = request.target.substr(0, request.target.find('?'));
    const bool is_api = path == "/api" || path.starts_with("/api/") || path == "/healthz";
    return is_api || !pages ? api(request) : pages(request);
  };
}

}  // namespace

void serve(Manager& manager, const ServeOptions& options) {
  const auto file = create_first_admin(manager.store.accounts, manager.settings.data_folder,
                                       options.admin_password);
  if (file && options.on_password_written) options.on_password_written(*file);

  Api api{manager, Api::Access::credentials};
  const http::Handler handler = [&](const http::Request& request) { return api.handle(request); };
  const http::Gate gate = [&](const http::Request& head) { api.admit(head); };

  const StopSignals signals;
  const http::Server server{options.host, options.port, make_site(handler, options.pages), gate};
  manager.dispatcher.start();
  if (options.on_listening) {
    const std::string host = contains(options.host, ":") ? "[" + options.host + "]" : options.host;
    options.on_listening(fmt::format("http://{}:{}", host, server.port()));
  }
  StopSignals::wait();
  shut_down(manager);  // with the server up, so that clients see how far their executions came
}

}  // namespace tutti::api
