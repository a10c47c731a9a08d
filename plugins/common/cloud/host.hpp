#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/files.hpp"
#include "plugins/common/cloud/settings.hpp"
#include "plugins/sdk/context.hpp"

namespace tutti::cloud {

/// The machine that Tutti runs on, as far as one operation may see it.
class Host {
 public:
  Host(OperationContext& context, const Settings& settings);

  /// Empty if it is unset, or the host is not lent. A file that it names is the operator's choice,
  /// so the file policy does not apply to it.
  [[nodiscard]] std::string variable(const char* name) const;

  /// What a YAML or JSON file holds that need not be there: "~/vcloud_config.yaml". Nothing also if
  /// it cannot be read, or the host is not lent. The path must not be a blueprint's.
  [[nodiscard]] std::optional<Value> config_file(const std::string& path) const;

  /// Where a path that a blueprint gives for reading leads. A relative one is in the blueprint. One
  /// that starts with / or ~/ is on the host if that is lent; otherwise see `writable`. Throws
  /// Error if nothing is there, or the file policy refuses it.
  [[nodiscard]] Path readable(std::string_view path) const;
  /// What is there: a key, a certificate or a script, of a few megabytes at most.
  [[nodiscard]] std::string read(std::string_view path) const;

  /// Where to write a file that a blueprint names, such as a private key; its folder is made.
  /// Unless the path is absolute and the host lent, that is inside the deployment's work folder.
  [[nodiscard]] Path writable(std::string_view path) const;

  /// To end a message about missing credentials: empty if the host is lent, and otherwise says so.
  [[nodiscard]] std::string hint() const;

 private:
  [[nodiscard]] std::optional<Path> on_host(std::string_view path) const;
  [[nodiscard]] Path in_work_folder(std::string_view path) const;
  [[nodiscard]] Path place_of(std::string_view path) const;

  OperationContext& context_;
  const Settings& settings_;
  bool lent_;
  mutable Strings from_operator_;  ///< What its variables and configuration files have named.
};

}  // namespace tutti::cloud
