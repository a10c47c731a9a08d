#pragma once

#include <memory>
#include <optional>
#include <string>

#include "plugins/ssh/remote.hpp"

namespace tutti::artifact {

/// Shared by every attempt.
struct Tools {
  Runner runner;
  std::shared_ptr<ssh::Remote> remote;
  KnownHosts known_hosts;
  std::optional<AddressPolicy> fetch_policy;
};

// Each is one attempt, and throws Error for what is no fault of the artifact's own.

// scripts.cpp
Outcome run_shell(const Tools& tools, OperationContext& context);
Outcome run_python(const Tools& tools, OperationContext& context);

// playbooks.cpp
Outcome run_playbook(const Tools& tools, OperationContext& context);
/// Empty if `ansible-playbook` is installed.
[[nodiscard]] std::string ansible_lacking();

}  // namespace tutti::artifact
