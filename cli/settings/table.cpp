#include "cli/settings/table.hpp"

#include "cli/options.hpp"

namespace tutti::cli {
namespace {

class Table : CommonOptions {
 public:
  using CommonOptions::CommonOptions;

  [[nodiscard]] std::vector<OptionGroup> groups() const {
    return {general(), log(), network(), history(), limits(), reach(), cluster()};
  }

 private:
  [[nodiscard]] OptionGroup general() const {
    return options({{"--listen", "HOST:PORT", &a_.listen,
                     "127.0.0.1:8080 by default; port 0 takes a free one"},
                    data_dir_,
                    plugins_dir_,
                    {"--runner-sockets", "DIR", &a_.runner_sockets,
                     "Run scripts in the tenants' runners that listen there"},
                    shutdown_grace_});
  }

  [[nodiscard]] OptionGroup log() const {
    return {"Log",
            {{"--log-level", "LEVEL", &a_.log_level, "debug, info (the default), warning or error"},
             {"--log-format", "FORMAT", &a_.log_format, "text, json or, as under systemd, journal"},
             {"-v,--verbose", "", &a_.verbose, "The level debug, whatever --log-level says"}}};
  }

  [[nodiscard]] OptionGroup network() const {
    return {
        "Network",
        {{"--tls-cert", "FILE", &a_.tls_cert, "A PEM certificate chain; SIGHUP reloads it"},
         {"--tls-key", "FILE", &a_.tls_key, "Its key"},
         {"--allow-plain-http", "", &a_.allow_plain_http, "Listen beyond loopback without TLS"},
         {"--cors-origin", "ORIGIN", &a_.cors_origins, "A site whose pages may call; repeatable"},
         {"--allow-webhooks-to", "NETWORK", &a_.allowed_webhook_networks,
          "A private address or network; repeatable"}}};
  }

  [[nodiscard]] OptionGroup cluster() const {
    return {"Several managers",
            {database_,
             {"--manager-name", "NAME", &a_.manager_name, "The host's name by default"},
             {"--lease", "SECONDS", &a_.lease,
              "How long it may be silent before another takes over; 10 by default"}}};
  }

  [[nodiscard]] OptionGroup history() const {
    return {"History",
            {{"--keep-events", "DAYS", &a_.keep_events,
              "Delete events this long after their execution; never by default"},
             {"--keep-executions", "DAYS", &a_.keep_executions, "The same for executions"},
             {"--keep-audit", "DAYS", &a_.keep_audit,
              "Delete entries of the audit log at this age; never by default"}}};
  }

  [[nodiscard]] OptionGroup limits() const {
    return {"Retries and limits",
            {task_retries_,
             task_retry_interval_,
             subgraph_retries_,
             at_least(1, {"--concurrency", "N", &a_.concurrency,
                          "Operations at once, in all; 64 by default"}),
             at_least(1, {"--execution-concurrency", "N", &a_.execution_concurrency,
                          "The same for one execution; --concurrency if given, else 32"}),
             {"--executor-concurrency", "PLUGIN=N", &a_.executor_concurrency,
              "Operations at once for a plugin; repeatable"}}};
  }

  [[nodiscard]] OptionGroup reach() const {
    return {"What blueprints may reach",
            {import_map_,
             profile_path_,
             offline_,
             strict_,
             {"--allow-imports-from", "NETWORK", &a_.allowed_import_networks,
              "A private address or network, such as 10.0.0.0/8; repeatable"},
             {"--lend-credentials-to", "TENANT", &a_.lend_credentials_to,
              "Let its blueprints use this machine's cloud credentials; repeatable"}}};
  }
};

}  // namespace

std::vector<OptionGroup> daemon_settings(Arguments& arguments) {
  return Table{arguments}.groups();
}

}  // namespace tutti::cli
