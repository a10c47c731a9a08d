#pragma once

#include <string>

#include "plugins/script/script.hpp"

namespace tutti::ssh {

struct LaunchOptions {
  /// Where a script without `process.cwd` starts. It is relative to the folder that holds the
  /// attempt's, and is made if need be. If empty, the script starts in the user's home.
  Path default_cwd;
  /// Any Python that the script starts can import `cloudify`.
  bool lends_python_package = false;
};

/// What the supervisor is given to run a script.
struct Launch {
  std::vector<StagedFile> files;
  std::string text;  ///< Sets the variables and the working folder, then becomes the script.
  Strings dropped;   ///< The variables whose names no shell can hold.
};

/// `folder` is the attempt's, on the host.
[[nodiscard]] Launch plan_launch(const Script& script, const Path& folder,
                                 const LaunchOptions& options, const std::string& ctx_program);

}  // namespace tutti::ssh
