#include "plugins/aiorchestra/managed.hpp"
#include "plugins/aiorchestra/operations.hpp"
#include "plugins/keys/rsa.hpp"

// Logins and key pairs. The password is read from its property each time and is never an attribute.
// The token and the private key are attributes of their own nodes, which no link copies.

namespace tutti::aiorchestra {
namespace {

constexpr const char* private_key = "private_key_content";

void authorize(Node& node) {
  node.require_login();
  node.set("auth_token", node.client().token());
  node.set("auth_properties",
           without_nulls(picked(node.context.properties(),
                                "auth_url username project_name region_name user_domain_name "
                                "project_domain_name")));
}

void inject_login(Node& node) {
  node.hide_secrets_of(node.target());
  node.set("auth_properties", node.target().get("auth_properties"));
}

/// The key is made here and stored before the request, since one that Nova made would be lost with
/// Nova's reply.
Map keypair_fields(Node& node) {
  std::string public_key = node.properties().text("public_key");
  if (public_key.empty()) {
    if (!node.get(private_key).truthy()) node.set(private_key, RsaKey::generate().private_pem());
    node.hide_secrets_of(node);
    public_key = RsaKey::from_pem(node.need(private_key)).openssh_public();
  }
  return {{"public_key", public_key}};
}

Map keypair_attributes(const Value& keypair) {
  return picked(keypair, "name public_key fingerprint");
}

const NodeType keypair_type{kinds::keypair, "id", "name", keypair_fields, keypair_attributes};

void delete_keypair(Node& node) {
  destroy<keypair_type>(node);
  node.erase(private_key);
}

void link_keypair(Node& node) {
  const Instance keypair = node.target();
  node.hide_secrets_of(keypair);
  node.set("ssh_keypair",
           Map{{"name", keypair.need("name")}, {"public_key", keypair.get("public_key")}});
}

}  // namespace

void add_credential_operations(Operations& operations) {
  operations.add("authorization", {{"authorize", authorize},
                                   {"inject", inject_login},
                                   {"eject", [](Node& node) { node.erase("auth_properties"); }}});
  operations.add("ssh", {{"create", create<keypair_type>},
                         {"delete", delete_keypair},
                         {"link", link_keypair},
                         {"unlink", [](Node& node) { node.erase("ssh_keypair"); }}});
}

}  // namespace tutti::aiorchestra
