#include "plugins/ssh/login.hpp"

#include <algorithm>

#include <sys/mman.h>
#include <sys/stat.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/ssh/shell_text.hpp"

namespace tutti::ssh {
namespace {

void append(Strings& words, const Strings& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// The program that `ssh` runs with a prompt as its argument.
std::string askpass_program(const Target& target) {
  return fmt::format("#!/bin/sh\ncase $1 in *'passphrase for key'*) {} ;; *) {} ;; esac\n",
                     printf_command(target.passphrase + '\n'),
                     printf_command(target.password + '\n'));
}

}  // namespace

std::string host_key_alias(const Target& target) {
  return target.port == 22 ? target.address : fmt::format("[{}]:{}", target.address, target.port);
}

Login::Login(const Target& target, const KnownHosts& known_hosts, OrderedMap<std::string>* copies)
    : copies_{copies}, address_{target.address} {
  // The user's own ~/.ssh/config is not read, so a deployment does not depend on who runs it.
  const bool has_config = std::filesystem::exists(known_hosts.folder() / "config");
  if (has_config && copies != nullptr)
    copies->set("config", read_file(known_hosts.folder() / "config"));
  options_ = {"-F", has_config ? "config" : "/dev/null", "-T", "-l", target.user,
              "-p", std::to_string(target.port)};
  const auto timeout = std::chrono::ceil<std::chrono::seconds>(target.connect_timeout).count();
  set("ConnectTimeout", std::to_string(std::clamp<std::int64_t>(timeout, 1, 3600)));
  set("ServerAliveInterval", "10");
  set("ServerAliveCountMax", "6");
  set("ForwardAgent", target.forward_agent ? "yes" : "no");
  add_host_key_options(target, known_hosts);
  add_credentials(target);

  if (!target.bastion) return;
  bastion_ = std::make_unique<Login>(*target.bastion, known_hosts, copies);
  const Strings proxy =
      bastion_->command({"-W", fmt::format("[{}]:{}", target.address, target.port)}, "");
  set("ProxyCommand", replace_all(shell_words(proxy), "%", "%%"));
}

Strings Login::command(const Strings& options, const std::string& remote_command) const {
  // SHELL runs the ProxyCommand, and a service's user may have none.
  Strings words{"env", "SHELL=/bin/sh"};
  append(words, variables_);
  words.emplace_back("ssh");
  append(words, options);
  append(words, options_);
  append(words, {"--", address_});
  if (!remote_command.empty()) words.push_back(remote_command);
  return words;
}

void Login::set(std::string_view option, std::string_view value) {
  options_.push_back(fmt::format("-o{}={}", option, value));
}

void Login::add_host_key_options(const Target& target, const KnownHosts& known_hosts) {
  const std::string alias = host_key_alias(target);
  const bool is_pinned = !target.host_key.empty();
  set("HostKeyAlias", alias);
  std::string file = KnownHosts::file_of(target);
  if (is_pinned) {
    file = memory_file(fmt::format("{} {}\n", alias, target.host_key), 0600);
  } else if (copies_ != nullptr) {
    file = memory_file(read_file(known_hosts.folder() / file), 0600);
  }
  set("UserKnownHostsFile", file);
  set("StrictHostKeyChecking", is_pinned || known_hosts.knows(target) ? "yes" : "accept-new");
  set("GlobalKnownHostsFile", "/dev/null");
  set("CheckHostIP", "no");
  set("UpdateHostKeys", "no");
}

void Login::add_credentials(const Target& target) {
  Strings methods;
  if (!target.key.empty()) {
    methods.emplace_back("publickey");
    set("IdentityFile", memory_file(target.key, 0600));
    set("IdentitiesOnly", "yes");
  }
  if (!target.password.empty()) methods.emplace_back("password,keyboard-interactive");
  set("PreferredAuthentications", join(methods, ","));

  if (target.password.empty() && target.passphrase.empty()) {
    set("BatchMode", "yes");
    return;
  }
  set("NumberOfPasswordPrompts", "1");
  variables_ = {"SSH_ASKPASS=" + memory_file(askpass_program(target), 0700),
                "SSH_ASKPASS_REQUIRE=force"};
}

std::string Login::memory_file(std::string_view content, unsigned mode) {
  if (copies_ != nullptr) {
    const std::string name = std::to_string(copies_->size());
    copies_->set(name, std::string{content});
    return "./" + name;
  }
  const int file = files_.emplace_back(::memfd_create("ssh", MFD_CLOEXEC)).get();
  if (file < 0 || ::fchmod(file, mode) != 0 ||
      ::write(file, content.data(), content.size()) != std::ssize(content)) {
    throw system_failure("hold an SSH key in memory");
  }
  return fmt::format("/proc/{}/fd/{}", ::getpid(), file);
}

}  // namespace tutti::ssh
