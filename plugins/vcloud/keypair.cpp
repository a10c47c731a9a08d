#include "core/files.hpp"
#include "plugins/keys/rsa.hpp"
#include "plugins/vcloud/operations.hpp"

// A key pair is no thing of vCloud's: a server's guest customisation installs it.

namespace tutti::vcloud {
namespace {

/// Those of `keys` that `from` has.
Map pick(const Value& from, std::initializer_list<const char*> keys) {
  Map picked;
  for (const char* key : keys) {
    if (from[key].truthy()) picked.set(key, from[key]);
  }
  return picked;
}

/// Only in the deployment's own folder, so that deleting it can harm no file of the user's.
Path own_key_file(cloud::Attempt& attempt) {
  return attempt.host.writable(attempt.context.instance().id() + "_private.key");
}

}  // namespace

void validate_key_pair(Director& director) {
  const Fields private_key = Node::self(director.attempt).properties["private_key"];
  if (!private_key.has("path")) return;
  if (!std::filesystem::is_regular_file(director.attempt.host.readable(private_key.text("path")))) {
    private_key.expect("path", "a file");
  }
}

void create_key_pair(Director& director) {
  cloud::Attempt& attempt = director.attempt;
  const Node pair = Node::self(attempt);
  const Fields settings = pair.properties["private_key"];
  Map private_key = pick(settings.all(), {"key", "path"});
  Map public_key = pick(pair.properties["public_key"].all(), {"key", "user", "home"});
  if (pair.properties.flag("auto_generate")) {
    const Value& earlier = pair.stored("private_key")["key"];
    const RsaKey key =
        earlier.is_string() ? RsaKey::from_pem(earlier.as_string()) : RsaKey::generate();
    private_key = {{"key", key.private_pem()}};
    public_key.set("key", key.openssh_public());
  } else {
    validate_key_pair(director);
  }
  if (const Value secret = private_key.get("key"); secret.is_string()) {
    attempt.context.hide(secret.as_string());
    if (settings.flag("create_file")) {
      const Path file = own_key_file(attempt);
      write_private_file_durably(file, secret.as_string());
      private_key.set("path", file.string());
    }
  }
  pair.store("private_key", private_key);
  pair.store("public_key", public_key);
}

void delete_key_pair(Director& director) {
  const Node pair = Node::self(director.attempt);
  std::filesystem::remove(own_key_file(director.attempt));
  pair.store("private_key", nullptr);
  pair.store("public_key", nullptr);
}

void connect_key_pair(Director& director) {
  const Node server = Node::source(director.attempt);
  const Node pair = Node::target(director.attempt);
  Map key = pick(pair.stored("private_key"), {"path", "key"});
  if (key.get("key").is_string()) director.attempt.context.hide(key.at("key").as_string());
  if (const Value& user = pair.stored("public_key")["user"]; user.truthy()) key.set("user", user);
  server.store("ssh_key", key);
  if (const Value* path = key.find("path")) {
    server.instance.change_runtime_property({"cloudify_agent", "key"}, *path);
  }
}

void disconnect_key_pair(Director& director) {
  const Node server = Node::source(director.attempt);
  server.store("ssh_key", nullptr);
  if (!server.stored("cloudify_agent").is_map()) return;
  Map agent = server.stored("cloudify_agent").as_map();
  agent.erase("key");
  server.store("cloudify_agent", agent.empty() ? Value{} : Value{agent});
}

}  // namespace tutti::vcloud
