#include "plugins/ssh/target.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "plugins/script/placement.hpp"
#include "plugins/ssh/settings.hpp"

namespace tutti::ssh {
namespace {

constexpr int max_bastions = 4;
constexpr std::size_t max_key_size = 65536;

void check_name(std::string_view what, std::string_view name, std::string_view punctuation) {
  const auto allowed = [&](unsigned char letter) {
    return std::isalnum(letter) != 0 || punctuation.find(static_cast<char>(letter)) != name.npos;
  };
  if (name.empty() || name.size() > 253 || name[0] == '-' ||
      !std::all_of(name.begin(), name.end(), allowed)) {
    throw invalid(fmt::format("{} is not a valid SSH {}", python_repr(name), what));
  }
}

void set_user(std::string_view user, Target& target) {
  check_name("user", user, "._-@\\");
  target.user = user;
}

int read_port(std::string_view text) {
  int port = 0;
  if (std::from_chars(text.begin(), text.end(), port).ptr != text.end() || port < 1 ||
      port > 65535) {
    throw invalid(fmt::format("{} is not a valid SSH port", python_repr(text)));
  }
  return port;
}

/// Fabric 2 keeps some of the settings in maps of their own, and allows a list of key files.
Map flattened(Map settings) {
  for (const auto& [name, value] : map_of(settings, "connect_kwargs")) {
    if (value.truthy()) settings.set(name, value);
  }
  if (const Value timeout = settings.get("timeouts")["connect"]; timeout.truthy()) {
    settings.set("connect_timeout", timeout);
  }
  if (const Value files = settings.get("key_filename"); files.is_list()) {
    settings.set("key_filename", files.truthy() ? files.as_list().front() : Value{});
  }
  return settings;
}

/// What a bastion takes from the host behind it, unless it has its own.
void inherit_login(const Target& behind, Target& bastion) {
  if (bastion.user.empty()) bastion.user = behind.user;
  if (!bastion.key.empty() || !bastion.password.empty()) return;
  bastion.key = behind.key;
  bastion.passphrase = behind.passphrase;
  bastion.password = behind.password;
}

Target read_target(const Map& written, std::string_view endpoint, const Target* behind,
                   int depth = 0) {
  const Map settings = flattened(written);
  Target target{.key = text_of(settings, {"pkey", "key", "key_filename"}),
                .passphrase = text_of(settings, {"passphrase"}),
                .password = text_of(settings, {"password"}),
                .host_key = std::string{trim(text_of(settings, {"host_key"}))},
                .forward_agent = settings.get("forward_agent").truthy()};
  if (const std::string user = text_of(settings, {"user"}); !user.empty()) set_user(user, target);
  if (const std::string port = text_of(settings, {"port"}); !port.empty()) {
    target.port = read_port(port);
  }
  read_endpoint(endpoint, target);
  target.connect_timeout = read_seconds(settings.get("connect_timeout"), "connect_timeout")
                               .value_or((behind != nullptr ? *behind : target).connect_timeout);
  if (behind != nullptr) inherit_login(*behind, target);

  const Value& bastion = settings.get(settings.contains("bastion") ? "bastion" : "gateway");
  if (!bastion.truthy()) return target;
  if (depth == max_bastions) throw invalid(fmt::format("more than {} bastions", max_bastions));
  const Map hop = bastion.is_map() ? bastion.as_map() : Map{{"host", bastion}};
  const std::string address = text_of(hop, {"host", "host_string", "ip"});
  if (address.empty()) throw invalid("the bastion has no 'host'");
  target.bastion = std::make_shared<Target>(read_target(hop, address, &target, depth + 1));
  return target;
}

std::string read_key(const std::string& key, const FilePolicy& policy, OperationContext& context) {
  if (contains(key, "PRIVATE KEY") || contains(trim(key), "\n")) return key;
  const char* home = std::getenv("HOME");
  try {
    const Path file = key.starts_with("~/") && home != nullptr ? home + key.substr(1) : key;
    return file.is_absolute() ? policy.read(file, context, max_key_size)
                              : read_file(context.resource(key), max_key_size);
  } catch (const Error& error) {
    throw invalid(
        fmt::format("the SSH key is neither a private key nor a readable file: {}", error.what()));
  }
}

}  // namespace

std::string Target::endpoint() const {
  if (port == 22) return address;
  return contains(address, ":") ? fmt::format("[{}]:{}", address, port)
                                : fmt::format("{}:{}", address, port);
}

std::string Target::description() const {
  const std::string login = user + "@" + endpoint();
  return bastion ? fmt::format("{} (through {})", login, bastion->description()) : login;
}

std::string Target::fingerprint() const {
  return sha256_hex(python_repr(List{address, port, user, key, passphrase, password, host_key,
                                     forward_agent, bastion ? bastion->fingerprint() : ""}));
}

void read_endpoint(std::string_view text, Target& target) {
  if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
    set_user(text.substr(0, at), target);
    text.remove_prefix(at + 1);
  }
  const std::size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && colon > 0 &&
      (colon == text.find(':') || text[colon - 1] == ']')) {
    target.port = read_port(text.substr(colon + 1));
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  check_name("address", text, "._-:");
  target.address = ascii_lower(text);
}

Target agent_target(InstanceContext& host) {
  const std::string address = host_address(host);
  if (address.empty()) {
    throw invalid(fmt::format(
        "the script belongs on the host '{}', which has no property or runtime property 'ip'; "
        "give it one, or set 'executor: central_deployment_agent' to run the script here",
        host.node().name));
  }
  return read_target(host_settings(host), address, nullptr);
}

Target fabric_target(const Map& fabric_env, InstanceContext* host) {
  std::string address = text_of(fabric_env, {"host", "host_string"});
  if (address.empty() && host != nullptr) address = host_address(*host);
  if (address.empty()) throw invalid("fabric_env has no 'host', and the node has no host's 'ip'");
  return read_target(fabric_env, address, nullptr);
}

void load_credentials(Target& target, const FilePolicy& policy, OperationContext& context) {
  if (target.user.empty()) {
    throw invalid(fmt::format("cannot log in to {}: no 'user' is given", target.endpoint()));
  }
  if (target.key.empty() && target.password.empty()) {
    throw invalid(fmt::format("cannot log in to {}: neither a 'key' nor a 'password' is given",
                              target.description()));
  }
  if (!target.key.empty()) {
    // OpenSSH refuses a key with CRLF line ends, or without a final newline.
    target.key = replace_all(trim(read_key(target.key, policy, context)), "\r", "") + '\n';
  }
  for (const std::string& secret : {target.key, target.passphrase, target.password}) {
    if (!secret.empty()) context.hide(secret);
  }
  if (target.bastion) load_credentials(*target.bastion, policy, context);
}

}  // namespace tutti::ssh
