#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/file_descriptor.hpp"
#include "plugins/ssh/known_hosts.hpp"
#include "plugins/ssh/target.hpp"

namespace tutti::ssh {

/// The command line of an `ssh` that logs in to a target. Keys and passwords reach it through files
/// that exist in this process's memory alone, for as long as this object does: they are on no
/// command line, in no environment, and on no disk after a crash.
class Login {
 public:
  /// Another user cannot open those. For one, the files are put in `copies` instead, by name, and
  /// the command is to be run in a private folder that holds them. The host must be known already.
  Login(const Target& target, const KnownHosts& known_hosts,
        OrderedMap<std::string>* copies = nullptr);

  /// To be run in KnownHosts::folder. An empty `remote_command` is left out.
  [[nodiscard]] Strings command(const Strings& options, const std::string& remote_command) const;

 private:
  void set(std::string_view option, std::string_view value);
  void add_host_key_options(const Target& target, const KnownHosts& known_hosts);
  void add_credentials(const Target& target);
  /// Returns a path that other processes of this user can open.
  std::string memory_file(std::string_view content, unsigned mode);

  OrderedMap<std::string>* copies_;
  std::vector<FileDescriptor> files_;
  std::unique_ptr<Login> bastion_;
  Strings variables_;
  Strings options_;
  std::string address_;
};

/// The name under which `ssh` stores a target's key, and speaks of it.
[[nodiscard]] std::string host_key_alias(const Target& target);

}  // namespace tutti::ssh
