#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/value.hpp"
#include "plugins/common/fetch.hpp"
#include "plugins/common/file_policy.hpp"

namespace tutti::cloud {

/// What the program gives to every cloud's plugin.
struct Settings {
  /// The tenants whose blueprints may use this machine's environment and files, and so the cloud
  /// credentials in them. "*" is every tenant.
  Strings lent_to;
  /// What even those may not name.
  FilePolicy file_policy;

  /// Whether only clouds on loopback may be called.
  bool offline = false;

  /// For a URL that a blueprint gives to download, such as an image's.
  std::optional<AddressPolicy> fetch_policy;

  /// Reads a configuration file's text; plugins do not link the engine.
  std::function<Value(std::string_view text, const std::string& file_name)> read_yaml;
};

}  // namespace tutti::cloud
