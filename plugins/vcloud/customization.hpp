#pragma once

#include <string>
#include <vector>

#include "plugins/vcloud/node.hpp"
#include "plugins/vcloud/xml.hpp"

namespace tutti::vcloud {

/// What VMware's tools do in a server's guest when it next boots.
class Customization {
 public:
  /// From `server.guest_customization`, and the public keys of the related instances.
  explicit Customization(const Node& server);

  [[nodiscard]] bool is_empty() const { return settings_.all().empty() && keys_.empty(); }
  [[nodiscard]] bool has_keys() const { return !keys_.empty(); }
  [[nodiscard]] std::string password() const { return settings_.text("admin_password"); }

  // Each edits a GuestCustomizationSection.
  void apply(const Xml& section) const;
  void remove_keys(const Xml& section) const;

 private:
  struct Key {
    std::string text;
    std::string user;
    std::string folder;  ///< The user's .ssh.
  };

  void add_key(const Fields& key);

  Fields settings_;
  std::vector<Key> keys_;
  std::string script_;
};

}  // namespace tutti::vcloud
