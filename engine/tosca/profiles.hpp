#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/parse.hpp"
#include "engine/reading/location.hpp"

namespace tutti::tosca {

/// Whether it is a name of the Simple Profile, which is bundled.
[[nodiscard]] bool is_simple_profile(std::string_view name);

/// Finds a profile by the `profile` key of its file: in the main file's folder, then along the
/// profile path. Each is searched once, and only when a profile is asked for.
class Profiles {
 public:
  Profiles(const reading::Location& main, const ParseOptions& options)
      : main_{main}, options_{options} {}

  /// Throws ImportError.
  [[nodiscard]] reading::Location locate(const std::string& name);

 private:
  const reading::Location& main_;
  const ParseOptions& options_;
  std::optional<OrderedMap<Path>> own_;
  std::optional<OrderedMap<Path>> on_path_;
};

}  // namespace tutti::tosca
