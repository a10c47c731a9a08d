#include "cli/program.hpp"

#include "cli/commands/administer.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/operate.hpp"
#include "cli/options.hpp"
#include "cli/settings/table.hpp"

namespace tutti::cli {
namespace {

/// The commands, in the order of the help. Options that several take are members.
class Table : CommonOptions {
 public:
  using CommonOptions::CommonOptions;

  [[nodiscard]] std::vector<Command> commands() const {
    return {
        command("validate", "Check a blueprint", validate,
                {options({json_, plugins_dir_}), blueprint({required(path_), inputs_})}),
        command("plan", "Show a blueprint's nodes, instances and order of operations", plan,
                {plan_options(), blueprint({required(path_), inputs_, runtime_only_})}),
        command("install", "Upload, create and install; run again, carry on", install,
                {options({required(deployment_), json_}), new_deployment_, starting_, running_,
                 store_}),
        command("create", "Upload a blueprint and create a deployment, but run nothing", create,
                {options({required(deployment_), json_}), new_deployment_, store_}),
        command("run", "Run a workflow", run,
                {options({required({"WORKFLOW", "", &a_.workflow, "Such as heal or scale"}),
                          required(deployment_), json_, offline_}),
                 starting_, running_, store_}),
        command("update", "Move a deployment to a changed blueprint or inputs", update,
                {update_options(), blueprint({path_, inputs_, blueprint_id_, runtime_only_}),
                 running_, store_}),
        command("uninstall", "Uninstall a deployment, then delete it", uninstall,
                {options({required(deployment_),
                          json_,
                          offline_,
                          {"--keep", "", &a_.keep, "Keep the deployment"}}),
                 starting_, running_, store_}),
        command("resume", "Carry on with an interrupted, failed or cancelled execution", resume,
                {options({required(deployment_),
                          execution_,
                          json_,
                          offline_,
                          {"--force", "", &a_.force,
                           "End and repeat operations that a cancel left running"}}),
                 running_, store_}),
        command("cancel", "Cancel an execution", cancel,
                {options({required(deployment_),
                          execution_,
                          json_,
                          {"--force", "", &a_.force, "Cancel even if a cancel is under way"},
                          {"--kill", "", &a_.kill, "Also end the operations that are running"}}),
                 store_}),
        command("status", "Show what is deployed", status, {options({deployment_, json_}), store_}),
        command("events", "Show what happened", events,
                {options({required(deployment_),
                          execution_,
                          json_,
                          verbose_,
                          {"-f,--follow", "", &a_.follow, "Go on until no execution is running"}}),
                 store_}),
        command("instances", "List node instances and their runtime properties", instances,
                {options({required(deployment_), json_}), store_}),
        command(
            "outputs", "Show a deployment's outputs", outputs,
            {options({required(deployment_),
                      json_,
                      {"--capabilities", "", &a_.capabilities, "Show its capabilities instead"}}),
             store_}),
        {.name = "blueprints",
         .summary = "Keep blueprints that others import or use as components",
         .subcommands = blueprints()},
        {.name = "secrets",
         .summary = "Keep the values that get_secret reads",
         .subcommands = secrets()},
        {.name = "hosts", .summary = "Manage the SSH keys of remote hosts", .subcommands = hosts()},
        command("plugins", "List the executors", plugins, {options({json_}), store_}),
        {.name = "users", .summary = "Manage who may use the daemon", .subcommands = users()},
        {.name = "tenants", .summary = "Keep teams apart", .subcommands = tenants()},
        {.name = "tokens", .summary = "Manage the credentials of scripts", .subcommands = tokens()},
        command("maintenance", "Let what runs finish, and start nothing", maintenance,
                {options({{"STATE", "", &a_.name, "on or off; without it, show which"}, json_}),
                 store_}),
        command("set-instance", "Correct an instance's state or runtime properties", set_instance,
                {instance_options(), store_}),
        command("forget", "Delete a deployment without uninstalling it", forget_deployment,
                {options({required(deployment_), json_}), store_}),
        command("backup", "Copy the store to a file, also while a daemon runs", backup,
                {options({required({"FILE", "", &a_.path, "A new file"}),
                          {"--with-key", "", &a_.with_key, "Put the secret key in it too"},
                          json_,
                          config_,
                          data_dir_})}),
        command("restore", "Make a data folder from a backup", restore,
                {options({required({"FILE", "", &a_.path, "What 'tutti backup' wrote"}),
                          {"--key", "FILE", &a_.key_file, "The store's secret.key"},
                          json_,
                          config_,
                          data_dir_})}),
        command("rotate-key", "Encrypt the store under a new key", rotate_store_key,
                {options({json_, config_, data_dir_, database_})}),
        command("migrate-store", "Copy a SQLite store into PostgreSQL", migrate_store,
                {options({required({"--to", "URL", &a_.database, "An empty database"}), json_,
                          config_, data_dir_})}),
        command("serve", "Run the daemon", serve, before_settings({config_})),
        command("doctor", "Check what the daemon needs, and say how to mend it", doctor,
                before_settings({config_, json_})),
        command("completion", "Print a shell's completion script", print_completion,
                {options({required({"SHELL", "", &a_.name, "bash or zsh"})})}),
        command("manual", "Print the manual page, for 'man -l -'", print_manual, {})};
  }

 private:
  [[nodiscard]] std::vector<OptionGroup> before_settings(const std::vector<Option>& list) const {
    std::vector<OptionGroup> groups = daemon_settings(a_);
    std::vector<Option>& first = groups.front().options;
    first.insert(first.begin(), list.begin(), list.end());
    return groups;
  }

  [[nodiscard]] Command command(std::string name, std::string summary,
                                int (*action)(const Arguments&),
                                std::vector<OptionGroup> groups) const {
    return {std::move(name), std::move(summary),
            [&arguments = a_, action] { return action(arguments); }, std::move(groups)};
  }

  [[nodiscard]] OptionGroup blueprint(std::vector<Option> list) const {
    list.push_back(
        {"-n,--main-file", "NAME", &a_.main_file, "The main file of a folder or an archive"});
    list.push_back(import_map_);
    list.push_back(profile_path_);
    list.push_back(offline_);
    list.push_back(strict_);
    return {"Blueprint", std::move(list)};
  }

  [[nodiscard]] OptionGroup plan_options() const {
    return options({json_,
                    not_with("--json", {"--dot", "", &a_.dot, "Print a graph for Graphviz"}),
                    {"--deploy", "", &a_.deploy, "Bind the inputs as creating a deployment does"},
                    plugins_dir_});
  }

  [[nodiscard]] OptionGroup update_options() const {
    return options(
        {required(deployment_),
         json_,
         {"--preview,--dry-run", "", &a_.preview, "Show the difference, and change nothing"},
         {"--reinstall", "INSTANCE", &a_.reinstall, "Reinstall it, changed or not; repeatable"},
         {"--force-reinstall", "", &a_.force_reinstall, "Reinstall what could be updated in place"},
         {"--install-first", "", &a_.install_first,
          "Install new instances before removing old ones"},
         {"--skip-install", "", &a_.skip_install, "Run nothing on added instances"},
         {"--skip-uninstall", "", &a_.skip_uninstall, "Run nothing on removed instances"},
         {"--skip-reinstall", "", &a_.skip_reinstall, "Reinstall only what --reinstall names"},
         {"--skip-drift-check", "", &a_.skip_drift_check, "Do not run check_drift"},
         {"--skip-heal", "", &a_.skip_heal, "Do not check and heal before updating"},
         {"--ignore-failure", "", &a_.ignore_failure, "Go on when uninstalling an instance fails"},
         {"--force", "", &a_.force, "Update a deployment that others use"}});
  }

  [[nodiscard]] OptionGroup instance_options() const {
    return options(
        {required({"INSTANCE", "", &a_.name, "As 'tutti instances' shows it"}),
         required(deployment_),
         {"--state", "STATE", &a_.state, "Such as started or deleted"},
         {"--set", "VALUES", &a_.parameters, "key=value, JSON, YAML or a file; repeatable"},
         {"--unset", "KEY", &a_.unset, "A runtime property to remove; repeatable"},
         json_});
  }

  [[nodiscard]] std::vector<Command> blueprints() const {
    return {
        command("upload", "Store a blueprint", upload_blueprint,
                {options({json_}), blueprint({required(path_), required(blueprint_id_)}), store_}),
        command("list", "List the blueprints", list_blueprints, {options({json_}), store_}),
        command("delete", "Delete a blueprint that nothing uses", delete_blueprint,
                {options({required({"ID", "", &a_.name, "The blueprint"}), json_}), store_})};
  }

  [[nodiscard]] std::vector<Command> secrets() const {
    const Option key = required({"KEY", "", &a_.name, "The secret's name"});
    return {command("set", "Create or replace a secret", set_secret,
                    {options({key,
                              {"VALUE", "", &a_.secret_value, "Without it, standard input is read"},
                              not_with("VALUE", {"--file", "FILE", &a_.secret_file,
                                                 "Take the value from a file"}),
                              {"--hidden", "", &a_.hidden,
                               "Only its creator and administrators may read it"},
                              json_}),
                     store_}),
            command("get", "Print a secret", get_secret, {options({key, json_}), store_}),
            command("list", "List the secrets' names", list_secrets, {options({json_}), store_}),
            command("delete", "Delete a secret", delete_secret, {options({key, json_}), store_})};
  }

  [[nodiscard]] std::vector<Command> users() const {
    const Option name = required({"NAME", "", &a_.name, "The user"});
    const Option tenant{"-t,--tenant", "TENANT", &a_.tenant, "default_tenant by default"};
    const std::vector<OptionGroup> named{options({name, json_}), store_};
    return {
        command(
            "create", "Create a user, with the password on standard input", create_user,
            {options({name, {"--sys-admin", "", &a_.sys_admin, "Who may do everything"}, json_}),
             store_}),
        command("list", "List the users and their roles", list_users, {options({json_}), store_}),
        command("password", "Set a password, from standard input", set_password, named),
        command(
            "grant", "Give a user a role in a tenant", grant_role,
            {options({name, required({"ROLE", "", &a_.role, "viewer, operations, user or manager"}),
                      tenant, json_}),
             store_}),
        command("revoke", "Take a user out of a tenant", revoke_role,
                {options({name, tenant, json_}), store_}),
        command("deactivate", "Refuse a user's password and tokens", deactivate_user, named),
        command("activate", "Accept them again", activate_user, named),
        command("delete", "Delete a user who owns nothing", delete_user, named)};
  }

  [[nodiscard]] std::vector<Command> tenants() const {
    const std::vector<OptionGroup> named{
        options({required({"NAME", "", &a_.name, "The tenant"}), json_}), store_};
    return {command("create", "Create a tenant", create_tenant, named),
            command("list", "List the tenants and their members", list_tenants,
                    {options({json_}), store_}),
            command("delete", "Delete an empty tenant", delete_tenant, named)};
  }

  [[nodiscard]] std::vector<Command> tokens() const {
    return {command("create", "Print a new token", create_token,
                    {options({{"--user", "NAME", &a_.user, "Whose it is; your own by default"},
                              {"--days", "N", &a_.days, "Until it expires; never by default"},
                              {"--description", "TEXT", &a_.description, "What it is for"},
                              json_}),
                     store_}),
            command("list", "List the tokens", list_tokens, {options({json_}), store_}),
            command("delete", "Revoke a token", delete_token,
                    {options({required({"ID", "", &a_.name, "As the list shows it"}), json_}),
                     store_})};
  }

  [[nodiscard]] std::vector<Command> hosts() const {
    return {command("list", "List the keys that are remembered", list_hosts,
                    {options({json_, data_dir_})}),
            command("forget", "Forget the key of a host that was rebuilt", forget_host,
                    {options({required({"HOST", "", &a_.name,
                                        "A name or an address, with :PORT for one port"}),
                              json_, data_dir_})})};
  }

  Option json_{"--json", "", &a_.json, "Print only one JSON value on standard output"};
  Option verbose_{"-v,--verbose", "", &a_.verbose, "Show every event, and debug lines"};
  Option deployment_{"-d,--deployment", "NAME", &a_.deployment, "The deployment"};
  Option execution_{"-e,--execution", "ID", &a_.execution, "One of the deployment's executions"};

  Option config_{"--config", "FILE", &a_.config, "The daemon's settings (TUTTI_CONFIG)"};

  Option path_{"PATH", "", &a_.path, "A YAML file, a folder or an archive"};
  Option inputs_{"-i,--inputs", "VALUES", &a_.inputs,
                 "key=value, JSON, YAML or a file; repeatable"};
  Option blueprint_id_{"-b,--blueprint-id", "ID", &a_.blueprint_id,
                       "Keep the blueprint under this id"};
  Option runtime_only_{"--runtime-only-evaluation", "", &a_.runtime_only_evaluation,
                       "Leave every function for run time"};
  OptionGroup new_deployment_ = blueprint({required(path_), inputs_, blueprint_id_, runtime_only_});

  OptionGroup starting_{
      "Workflow",
      {{"-p,--parameters", "VALUES", &a_.parameters, "key=value, JSON, YAML or a file; repeatable"},
       {"--allow-custom-parameters", "", &a_.allow_custom_parameters,
        "Accept undeclared parameters"},
       {"--force", "", &a_.force, "Despite its availability rules, and deployments that use it"},
       {"--dry-run", "", &a_.dry_run, "Go through it, but run no operation"},
       {"--queue", "", &a_.queue, "Wait for the deployment's other executions"},
       not_with("--queue", {"--alongside", "", &a_.alongside, "Run beside them"})}};

  OptionGroup running_{
      "Retries and limits",
      {task_retries_,
       task_retry_interval_,
       subgraph_retries_,
       at_least(1, {"--concurrency", "N", &a_.concurrency, "Operations at once; 32 by default"}),
       {"--wait-after-fail", "SECONDS", &a_.wait_after_fail,
        "For other branches after a failure; 600 by default"},
       shutdown_grace_,
       verbose_}};

  OptionGroup store_{
      "Store",
      {data_dir_,
       not_with("--data-dir", {"--url", "URL", &a_.url, "Use a daemon instead (TUTTI_URL)"}),
       {"--ca-file", "FILE", &a_.ca_file, "Certificates to trust for it (TUTTI_CA_FILE)"},
       plugins_dir_}};
};

}  // namespace

Command program(Arguments& arguments) {
  return {.name = "tutti",
          .summary = "Turns a blueprint into running infrastructure, and back.",
          .subcommands = Table{arguments}.commands()};
}

}  // namespace tutti::cli
