#include "plugins/openstack/cloudify/keypairs.hpp"

#include <unistd.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "plugins/common/encoding.hpp"
#include "plugins/openstack/cloudify/operations.hpp"

// The key is made here and written first, since one that Nova made is lost with Nova's reply.

namespace tutti::openstack {
namespace {

constexpr std::size_t max_key_size = 65536;
constexpr const char* path_name = "private_key_path";

std::string key_path(const Instance& keypair) {
  std::string path = text(keypair.property(path_name));
  if (path.empty()) cloud::refuse("property 'private_key_path' is empty");
  return path;
}

bool is_taken(const Path& file) {
  std::error_code absent;
  return std::filesystem::exists(std::filesystem::symlink_status(file, absent));
}

/// Only the file that we wrote may be used again or removed.
bool holds_our_key(const Node& node, const Path& file) {
  try {
    return node.get("public_key") ==
           RsaKey::from_pem(read_file(file, max_key_size)).openssh_public();
  } catch (const Error&) {
    return false;
  }
}

/// Where the new key goes.
Path free_place(const Node& node) {
  Path file = node.attempt.host.writable(key_path(node));
  if (is_taken(file) && !holds_our_key(node, file)) {
    cloud::refuse(fmt::format("cannot make a key pair: {} exists already", file.string()));
  }
  if (::access(file.parent_path().c_str(), W_OK) != 0) {
    cloud::refuse(system_failure("write to " + file.parent_path().string()).what());
  }
  return file;
}

Map keypair_fields(Node& node) {
  Map fields = without_nulls(node.body());
  if (fields.get("public_key").truthy()) return fields;
  const auto held = node.attempt.context.lock("openstack key " + key_path(node));
  const Path file = free_place(node);
  if (!is_taken(file)) {
    const RsaKey key = RsaKey::generate();
    node.set("public_key", key.openssh_public());
    node.set(path_name, file.string());
    node.attempt.context.checkpoint();
    write_private_file_durably(file, key.private_pem());
  }
  fields.set("public_key", node.get("public_key"));
  return fields;
}

void verify_keypair(Node& node, const Value& /*existing*/) {
  const Path file = node.attempt.host.readable(key_path(node));
  static_cast<void>(read_file(file, max_key_size));
  node.set(path_name, file.string());
}

void remove_key_file(const Node& node) {
  if (!node.get("public_key").truthy() || node.get("external_resource").truthy()) return;
  const Path file = node.attempt.host.writable(key_path(node));
  if (holds_our_key(node, file)) std::filesystem::remove(file);
}

void delete_keypair(Node& node) {
  remove_key_file(node);
  destroy(node);
  node.erase("public_key private_key_path");
}

void create_keypair(Node& node) {
  try {
    create(node);
  } catch (const Error& error) {
    if (!is_unavailable(error)) remove_key_file(node);
    throw;
  }
}

void validate_keypair(Node& node) {
  const bool is_there = node.adoption() != Node::Adoption::never && node.find_existing();
  if (!is_there && !node.body().get("public_key").truthy()) free_place(node);
}

const NodeType keypair_type{
    .kind = kinds::keypair, .name = "keypair", .fields = keypair_fields, .verify = verify_keypair};

}  // namespace

RsaKey private_key_of_server(const Node& server) {
  std::string key = text(server.attempt.input(path_name));
  if (const std::optional<Instance> keypair = server.only_related("keypair")) {
    if (!key.empty()) {
      cloud::refuse(
          fmt::format("it has the input private_key_path, and is also related to the key pair '{}'",
                      keypair->node_name()));
    }
    key = key_path(*keypair);
  }
  if (key.empty()) key = text(server.property("agent_config")["key"]);
  if (key.empty()) {
    cloud::refuse(
        "use_password needs a private key: relate the server to its key pair, or give start the "
        "input private_key_path");
  }
  return RsaKey::from_pem(contains(key, "PRIVATE KEY") ? key : server.attempt.host.read(key));
}

std::string decrypt_password(const Node& server, const RsaKey& key, const std::string& sealed) {
  const std::optional<std::string> bytes = from_base64(sealed);
  if (!bytes) cloud::refuse("the password that the server published is not Base64");
  std::string password = key.decrypt(*bytes);
  // With the wrong key, newer versions of OpenSSL give random bytes and no error.
  if (password != to_printable_utf8(password)) {
    cloud::refuse("the private key does not open the password that the server published");
  }
  server.attempt.context.hide(password);
  return password;
}

void add_keypair_operations(Operations& operations) {
  operations.add("nova_plugin.keypair", keypair_type,
                 {{"create", create_keypair},
                  {"delete", delete_keypair},
                  {"creation_validation", validate_keypair},
                  {"list_keypairs", list}});
}

}  // namespace tutti::openstack
