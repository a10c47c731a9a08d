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

  [[nodiscard]] bool is_lent() const { return lent_; }

  /// Empty if it is unset, or the host is not lent.
  [[nodiscard]] std::string variable(const char* name) const;

  /// A configuration file that need not be there: "~/vcloud_config.yaml". Nothing also if it
  /// cannot be read, or the host is not lent.
  [[nodiscard]] std::optional<std::string> optional_file(std::string_view path) const;

  /// Where a path that a blueprint gives for reading leads. A relative one is in the blueprint. One
  /// that starts with / or ~/ is on the host if that is lent; otherwise see `writable`. Throws
  /// Error if nothing is there.
  [[nodiscard]] Path readable(std::string_view path) const;

  /// Where to write a file that a blueprint names, such as a private key; its folder is made.
  /// Unless the path is absolute and the host lent, that is inside the deployment's work folder.
  [[nodiscard]] Path writable(std::string_view path) const;

  /// To end a message about missing credentials: empty if the host is lent, and otherwise says so.
  [[nodiscard]] std::string hint() const;

 private:
  [[nodiscard]] std::optional<Path> on_host(std::string_view path) const;
  [[nodiscard]] Path in_work_folder(std::string_view path) const;

  OperationContext& context_;
  bool lent_;
};

}  // namespace tutti::cloud
