#include "api/serve.hpp"

#include <fmt/format.h>

#include "api/dashboard.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/serve.hpp"
#include "cli/environment.hpp"
#include "cli/local/executors.hpp"
#include "cli/local/setup.hpp"
#include "cli/parser.hpp"
#include "cli/settings/logging.hpp"
#include "cli/settings/settings.hpp"
#include "core/log.hpp"
#include "core/number.hpp"
#include "core/text.hpp"

namespace tutti::cli {
namespace {

/// Splits "db=4" or "localhost:80" at the last `separator`; nothing if that gives no name and
/// number.
template <typename Number>
std::optional<std::pair<std::string, Number>> name_and_number(std::string_view text,
                                                              char separator) {
  const std::size_t at = text.rfind(separator);
  if (at == std::string_view::npos || at == 0) return std::nullopt;
  const auto number = parse_number<Number>(text.substr(at + 1));
  if (!number) return std::nullopt;
  return std::pair{std::string{text.substr(0, at)}, *number};
}

http::ServerOptions server_options(const Arguments& arguments) {
  const ListenAddress address = listen_address(arguments);
  http::ServerOptions options{.host = address.host,
                              .port = address.port,
                              .allow_plain_http = arguments.allow_plain_http,
                              .cors = http::Cors{arguments.cors_origins},
                              .spool_folder = data_folder(arguments)};
  if (arguments.tls_cert.empty() != arguments.tls_key.empty()) {
    throw WrongCall{"--tls-cert and --tls-key go together"};
  }
  if (!arguments.tls_cert.empty()) {
    options.tls = std::make_shared<http::TlsIdentity>(arguments.tls_cert, arguments.tls_key);
  }
  return options;
}

std::optional<Duration> days(std::string_view option, std::optional<double> count) {
  if (!count) return std::nullopt;
  // Elsewhere zero often means "for good", and here it would delete everything.
  if (*count > 0) return from_seconds(*count * 86'400);
  throw WrongCall{fmt::format("{} takes a number above 0; leave it out to keep all", option)};
}

api::ServeOptions serve_options(const Arguments& arguments) {
  api::ServeOptions options{.server = server_options(arguments),
                            .webhook_policy = AddressPolicy{arguments.allowed_webhook_networks},
                            .retention = {days("--keep-events", arguments.keep_events),
                                          days("--keep-executions", arguments.keep_executions),
                                          days("--keep-audit", arguments.keep_audit)},
                            .pages = api::serve_dashboard};
  if (std::string password = environment("TUTTI_ADMIN_PASSWORD"); !password.empty()) {
    options.admin_password = std::move(password);
  }
  options.on_password_written = [](const Path& file) {
    announce("The password of the user 'admin' is in " + file.string());
  };
  options.on_listening = [](const std::string& url) { announce("Listening on " + url); };
  return options;
}

OrderedMap<int> executor_limits(const Strings& texts, const Registry& registry) {
  Strings known;
  for (const Plugin& plugin : registry.plugins()) known.push_back(plugin.name);
  OrderedMap<int> limits;
  for (const std::string& text : texts) {
    const auto limit = name_and_number<int>(text, '=');
    if (!limit || limit->second < 1) {
      throw WrongCall{
          fmt::format("--executor-concurrency takes PLUGIN=N, such as script=8, not '{}'", text)};
    }
    if (!contains(known, limit->first)) {
      throw WrongCall{fmt::format("--executor-concurrency: there is no plugin '{}'; there are {}",
                                  limit->first, join(known, ", "))};
    }
    limits.set(limit->first, limit->second);
  }
  return limits;
}

/// Throws for a value that is wrong whatever the settings after it may be.
void check_values(const Arguments& arguments) {
  Arguments plain = arguments;
  plain.tls_cert = plain.tls_key = "";
  plain.data_dir = "/";  // Nothing is opened, and the default needs a home.
  static_cast<void>(serve_options(plain));
  for (const std::string& file : {arguments.tls_cert, arguments.tls_key}) {
    if (!file.empty()) static_cast<void>(read_file(file));
  }
  static_cast<void>(log_settings(arguments));
  const ManagerSettings settings = manager_settings(plain, ManagerSettings::Role::daemon);
  static_cast<void>(AddressPolicy{arguments.allowed_import_networks});
  if (arguments.plugins_dir.empty() && arguments.executor_concurrency.empty()) return;
  executor_limits(arguments.executor_concurrency, load_registry(arguments, settings));
}

}  // namespace

ListenAddress listen_address(const Arguments& arguments) {
  if (arguments.listen.empty()) return {"127.0.0.1", 8080};
  const auto address = name_and_number<std::uint16_t>(arguments.listen, ':');
  if (!address) {
    throw WrongCall{fmt::format("--listen takes HOST:PORT, such as 127.0.0.1:8080, not '{}'",
                                arguments.listen)};
  }
  const auto& [host, port] = *address;
  const bool has_brackets = host.starts_with('[') && host.ends_with(']');
  return {has_brackets ? host.substr(1, host.size() - 2) : host, port};
}

Arguments daemon_arguments(const Arguments& flags) {
  Arguments arguments = with_settings(flags, check_values);
  static_cast<void>(server_options(arguments));
  return arguments;
}

int serve(const Arguments& flags) {
  const Arguments arguments = daemon_arguments(flags);
  apply(log_settings(arguments));
  api::ServeOptions options = serve_options(arguments);
  options.on_hangup = [&flags] {
    apply(log_settings(with_settings(
        flags, [](const Arguments& read) { static_cast<void>(log_settings(read)); })));
    log(LogLevel::info, "the log's settings have been reloaded");
  };
  ManagerSettings settings = manager_settings(arguments, ManagerSettings::Role::daemon);
  Registry registry = load_registry(arguments, settings);
  settings.executor_concurrency = executor_limits(arguments.executor_concurrency, registry);
  settings.execution_concurrency =
      arguments.execution_concurrency.value_or(settings.execution_concurrency);
  Manager manager{std::move(settings), std::move(registry)};
  api::serve(manager, options);
  return exit_success;
}

}  // namespace tutti::cli
