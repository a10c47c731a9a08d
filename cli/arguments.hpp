#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tutti::cli {

/// What was typed. program.cpp and settings/table.cpp say which command takes which, and what each
/// means.
struct Arguments {
  bool json = false;

  // Where the state is.
  std::string data_dir;
  std::string url;
  std::string ca_file;
  std::string plugins_dir;

  // The blueprint.
  std::string path;
  std::string main_file;
  std::optional<std::string> blueprint_id;
  std::vector<std::string> inputs;
  std::string import_map;
  std::vector<std::string> profile_path;
  bool strict = false;
  bool offline = false;
  bool runtime_only_evaluation = false;

  // plan
  bool deploy = false;
  bool dot = false;

  // What to run, and how.
  std::string deployment;
  std::optional<std::string> execution;
  std::string workflow;
  std::vector<std::string> parameters;
  bool allow_custom_parameters = false;
  bool force = false;
  bool alongside = false;
  bool queue = false;
  bool dry_run = false;
  bool verbose = false;
  std::optional<int> task_retries;
  std::optional<double> task_retry_interval;
  std::optional<int> subgraph_retries;
  std::optional<int> concurrency;
  std::optional<double> wait_after_fail;
  std::optional<double> shutdown_grace;

  // uninstall, cancel, events, outputs
  bool keep = false;
  bool kill = false;
  bool follow = false;
  bool capabilities = false;

  // update
  bool preview = false;
  std::vector<std::string> reinstall;
  bool skip_install = false;
  bool skip_uninstall = false;
  bool skip_reinstall = false;
  bool skip_drift_check = false;
  bool skip_heal = false;
  bool force_reinstall = false;
  bool install_first = false;
  bool ignore_failure = false;

  // blueprints, secrets, hosts
  std::string name;
  std::optional<std::string> secret_value;
  std::optional<std::string> secret_file;
  bool hidden = false;

  // users, tokens
  bool sys_admin = false;
  std::string role;
  std::optional<std::string> tenant;
  std::optional<std::string> user;
  std::optional<std::string> description;
  std::optional<double> days;

  // set-instance
  std::optional<std::string> state;
  std::vector<std::string> unset;

  // backup, restore
  bool with_key = false;
  std::string key_file;

  // serve. What is empty here is looked for in the environment and in the settings file.
  std::string config;
  std::string listen;
  std::string log_level;
  std::string log_format;
  std::string runner_sockets;
  std::string tls_cert;
  std::string tls_key;
  bool allow_plain_http = false;
  std::vector<std::string> cors_origins;
  std::vector<std::string> allowed_webhook_networks;
  std::optional<double> keep_events;
  std::optional<double> keep_executions;
  std::optional<double> keep_audit;
  std::optional<int> execution_concurrency;
  std::vector<std::string> executor_concurrency;
  std::vector<std::string> allowed_import_networks;
  std::vector<std::string> lend_credentials_to;
  std::string database;
  std::string manager_name;
  std::optional<double> lease;
};

}  // namespace tutti::cli
