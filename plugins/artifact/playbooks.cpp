#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "embedded/ansible_callback.hpp"
#include "plugins/artifact/bundle.hpp"
#include "plugins/artifact/host.hpp"
#include "plugins/artifact/runners.hpp"
#include "plugins/script/local.hpp"
#include "plugins/ssh/login.hpp"
#include "plugins/ssh/shell_text.hpp"

// `ansible-playbook` always runs on this machine, with an inventory of one host.

namespace tutti::artifact {
namespace {

/// Ansible would render a value that looks like a template, and an input is only data.
Value as_data(Value value) {
  if (value.is_string()) {
    const std::string& text = value.as_string();
    const bool looks_like_template =
        contains(text, "{{") || contains(text, "{%") || contains(text, "{#");
    if (looks_like_template) return Map{{"__ansible_unsafe", text}};
  } else if (value.is_list()) {
    for (Value& item : value.as_list()) item = as_data(std::move(item));
  } else if (value.is_map()) {
    for (auto& entry : value.as_map()) entry.second = as_data(std::move(entry.second));
  }
  return value;
}

/// Ansible's `ssh`, which logs in as Tutti's own does: with its keys in memory, its known hosts and
/// its bastions. Of two options, `ssh` obeys the first.
StagedFile ssh_program(const ssh::Login& login, const std::string& enter_folder) {
  Strings words =
      login.command({"-oControlMaster=auto", "-oControlPersist=5",
                     fmt::format("-oControlPath={}.sock", random_text(12)),
                     "-oPasswordAuthentication=yes", "-oKbdInteractiveAuthentication=yes"},
                    "");
  words.resize(words.size() - 2);  // Ansible names the host.
  return {".tutti/ssh",
          fmt::format("#!/bin/sh\n{} && exec {} \"$@\"\n", enter_folder, ssh::shell_words(words))};
}

/// A key that is named by a path could be any file of the daemon's.
void require_key_texts(const ssh::Target& host) {
  if (!host.key.empty() && !contains(host.key, "PRIVATE KEY")) {
    throw invalid(
        fmt::format("a tenant's runner is given no key file: to run a playbook on {}, give the "
                    "key's text, as from a secret",
                    host.endpoint()));
  }
  if (host.bastion) require_key_texts(*host.bastion);
}

/// For a runner under another user, which gets the keys as files.
void add_login_files(Script& script, ssh::Target host, const Tools& tools,
                     OperationContext& context) {
  ssh::load_credentials(host, tools.remote->file_policy(), context);
  OrderedMap<std::string> copies;
  script.files.push_back(
      ssh_program({host, tools.known_hosts, &copies}, "cd \"${0%/*}/login\" && chmod 700 ./*"));
  for (auto& [name, content] : copies)
    script.files.push_back({".tutti/login/" + name, std::move(content)});
}

Map host_variables(const std::optional<ssh::Job>& host) {
  if (!host) {
    return {{"ansible_host", "localhost"},
            {"ansible_connection", "local"},
            {"ansible_python_interpreter", "{{ ansible_playbook_python }}"}};
  }
  return {{"ansible_host", host->target.address},
          {"ansible_port", host->target.port},
          {"ansible_user", host->target.user},
          {"ansible_ssh_executable", "{{ inventory_dir }}/ssh"},
          {"ansible_ssh_transfer_method", "piped"},
          {"ansible_pipelining", true}};
}

/// A play that puts artifacts where the template wants them, or takes the temporary ones away.
Value copying_play(const Bundle& bundle, bool removes) {
  List tasks;
  const auto add = [&tasks](const char* module, Map arguments) {
    tasks.emplace_back(Map{{module, as_data(std::move(arguments))}});
  };
  for (const Bundle::Copy& copy : bundle.copies) {
    const Path file = copy.destination + (copy.destination.ends_with('/') ? copy.name : "");
    if (removes) {
      if (copy.remove) add("file", {{"path", file.string()}, {"state", "absent"}});
      continue;
    }
    if (file.has_parent_path())
      add("file", {{"path", file.parent_path().string()}, {"state", "directory"}});
    add("copy", {{"src", copy.name}, {"dest", file.string()}});
  }
  return Map{{"hosts", "all"}, {"gather_facts", false}, {"tasks", std::move(tasks)}};
}

/// tutti_outputs.py sends [STATS, FACTS].
Map outputs_in(const Value& result) {
  if (!result.is_list() || result.as_list().size() != 2) return {};
  Map outputs = result.as_list()[1].as_map();
  for (const auto& [name, value] : result.as_list()[0].as_map()) outputs.set(name, value);
  return outputs;
}

Script playbook_script(OperationContext& context, Bundle bundle, const Strings& outputs,
                       const std::optional<ssh::Job>& host) {
  Map variables = context_variables(context);
  for (const auto& [name, value] : context.inputs()) variables.set(name, value);
  const Map inventory{{"all", Map{{"hosts", Map{{"opera", host_variables(host)}}}}}};

  Script script{.title = bundle.title};
  std::string playbook = bundle.files.front().name;
  if (!bundle.copies.empty()) {
    const List plays{copying_play(bundle, false), Map{{"import_playbook", playbook}},
                     copying_play(bundle, true)};
    playbook = ".tutti.json";
    bundle.files.push_back({playbook, to_json(plays)});
  }
  script.files = {
      {".tutti/launch",
       fmt::format("#!/bin/sh\ncd -- \"${{0%/.tutti/*}}\" || exit\n"
                   "exec ansible-playbook -i .tutti/hosts.json -e @.tutti/variables.json {}\n",
                   ssh::shell_word("./" + playbook))},
      {".tutti/hosts.json", to_json(inventory)},
      {".tutti/variables.json", to_json(as_data(std::move(variables)))},
      {"callback_plugins/tutti_outputs.py", std::string{embedded::ansible_callback()}}};
  for (StagedFile& file : bundle.files) script.files.push_back(std::move(file));
  script.variables = {{"TUTTI_OUTPUTS", to_json(outputs)},
                      {"ANSIBLE_INVENTORY_ENABLED", "yaml"},
                      {"ANSIBLE_RETRY_FILES_ENABLED", "false"},
                      {"ANSIBLE_NOCOLOR", "true"},
                      {"ANSIBLE_NOCOWS", "true"}};
  if (!contains(ascii_lower(inherited_variables().get("LC_ALL")), "utf")) {
    script.variables.set("LC_ALL", "C.UTF-8");  // Ansible refuses to start in any other encoding.
  }
  return script;
}

}  // namespace

std::string ansible_lacking() {
  if (!find_programs("ansible-playbook", inherited_variables().get("PATH")).empty()) return {};
  return "ansible-playbook is not on Tutti's PATH; install Ansible, such as with: apt install "
         "ansible-core";
}

Outcome run_playbook(const Tools& tools, OperationContext& context) {
  const Implementation implementation = model_of(context).implementation();
  std::optional<ssh::Job> host = find_host(context, implementation.host);
  Script script =
      playbook_script(context, gather_files(context, implementation, tools.fetch_policy),
                      implementation.outputs, host);
  std::optional<ssh::Login> login;
  if (host) {
    if (tools.runner.is_another_user()) require_key_texts(host->target);
    // With no script, this waits for the host to boot, and explains a login that fails.
    Outcome reached = tools.remote->run(context, *host, {});
    if (reached.kind != Outcome::Kind::done) return reached;
  }
  if (host && tools.runner.is_another_user()) {
    add_login_files(script, host->target, tools, context);
  } else if (host) {
    ssh::load_credentials(host->target, tools.remote->file_policy(), context);
    script.files.push_back(
        ssh_program(login.emplace(host->target, tools.known_hosts),
                    "cd " + ssh::shell_word(tools.known_hosts.folder().native())));
  }
  Outcome outcome = run_script_here(context, tools.runner, std::move(script));
  if (outcome.kind != Outcome::Kind::done) return outcome;
  model_of(context).store_outputs(outputs_in(outcome.result));
  return Outcome::done();
}

}  // namespace tutti::artifact
