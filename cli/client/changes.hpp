#pragma once

#include "cli/client/blueprints.hpp"

namespace tutti::cli {

/// How what the user has now differs from what a deployment was made of.
struct Changes {
  Strings material;  ///< "the blueprint", "the script a.sh", "the input 'port'"

  /// Files that differ, but that the blueprint does not name as scripts. They may be templates, or
  /// just logs that were left in its folder.
  Strings other_files;
};

/// An input that is not given counts as unchanged.
[[nodiscard]] Changes find_changes(Client& client, const Value& deployment, const Package& package,
                                   const GivenValues& given);

}  // namespace tutti::cli
