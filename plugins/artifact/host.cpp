#include "plugins/artifact/host.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "plugins/script/environment.hpp"
#include "plugins/script/placement.hpp"
#include "plugins/sdk/model.hpp"
#include "plugins/ssh/settings.hpp"

namespace tutti::artifact {
namespace {

InstanceContext* compute_of(OperationContext& context, const std::string& operation_host) {
  if (operation_host == "ORCHESTRATOR") return nullptr;
  InstanceContext* subject = operation_host == "SOURCE"   ? context.source()
                             : operation_host == "TARGET" ? context.target()
                                                          : nullptr;
  if (subject == nullptr) subject = &context.instance();
  // A Compute's own operations are what makes it, so they cannot run there unless they say so.
  const bool is_own = context.source() == nullptr && subject->host() == subject;
  return is_own && operation_host != "SELF" ? nullptr : subject->host();
}

const Value& value_in(const CapabilityInfo& endpoint, std::string_view name) {
  const Value& attribute = endpoint.attributes.get(name);
  return attribute.truthy() ? attribute : endpoint.properties.get(name);
}

/// From a tosca.datatypes.Credential, as Yorc reads it.
void add_credential(const Value& credential, Map& settings) {
  const auto add = [&settings](const char* name, const Value& value) {
    if (value.truthy() && !settings.contains(name)) settings.set(name, value);
  };
  add("user", credential["user"]);
  if (credential["keys"].is_map()) {
    for (const auto& entry : credential["keys"].as_map()) add("key", entry.second);
  }
  const Value& type = credential["token_type"];
  const bool is_key = type.is_string() && contains(ascii_lower(type.as_string()), "key");
  add(is_key ? "key" : settings.contains("key") ? "passphrase" : "password", credential["token"]);
}

/// xOpera's variables, then the keys that `ssh` itself would try.
void add_defaults(Map& settings) {
  const Variables variables = inherited_variables();
  if (!settings.contains("user")) settings.set("user", variables.get("OPERA_SSH_USER"));
  if (settings.contains("key") || settings.contains("password")) return;
  if (const std::string* file = variables.find("OPERA_SSH_IDENTITY_FILE")) {
    settings.set("key", std::filesystem::absolute(*file).string());
    return;
  }
  for (const char* name : {"id_ed25519", "id_ecdsa", "id_rsa"}) {
    const Path file = Path{variables.get("HOME")} / ".ssh" / name;
    std::error_code unreadable;
    if (!file.is_absolute() || !std::filesystem::exists(file, unreadable)) continue;
    settings.set("key", file.string());
    return;
  }
}

}  // namespace

std::optional<ssh::Job> find_host(OperationContext& context, const std::string& operation_host) {
  InstanceContext* host = compute_of(context, operation_host);
  if (host == nullptr) return std::nullopt;
  ModelContext& model = model_of(context);
  const CapabilityInfo endpoint = model.capability(*host, "endpoint");

  Value address;
  for (const char* name : {"public_address", "access_ip", "private_address", "ip"}) {
    if (!address.truthy()) address = model.attribute(*host, name);
  }
  if (!address.truthy()) address = value_in(endpoint, "ip_address");
  if (!address.truthy()) {
    throw invalid(fmt::format(
        "it belongs on the Compute '{}', which has no public_address or private_address; give it "
        "one (localhost is this machine), or an operation that creates it",
        host->node().name));
  }

  Map settings = ssh::host_settings(*host);
  for (const char* name : {"credentials", "credential"}) {
    add_credential(value_in(endpoint, name), settings);
    add_credential(model.attribute(*host, name), settings);
  }
  if (!settings.contains("user") && is_loopback(python_str(address))) return std::nullopt;
  if (!settings.contains("port")) settings.set("port", value_in(endpoint, "port"));
  settings.set("host", address);
  add_defaults(settings);
  ssh::Target target = ssh::fabric_target(settings, nullptr);
  if (target.user.empty() || (target.key.empty() && target.password.empty())) {
    throw invalid(
        fmt::format("cannot log in to the Compute '{}' at {}: give it a property 'credentials' "
                    "with a 'user' and "
                    "'keys' or a 'token', or set OPERA_SSH_USER and OPERA_SSH_IDENTITY_FILE",
                    host->node().name, target.endpoint()));
  }
  // The default follows an operation's retries, and these have none.
  const auto boot_timeout = ssh::read_seconds(settings.get("boot_timeout"), "boot_timeout");
  return ssh::Job{std::move(target), boot_timeout.value_or(std::chrono::minutes{5})};
}

}  // namespace tutti::artifact
