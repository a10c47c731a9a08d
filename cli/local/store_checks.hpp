#pragma once

#include <string_view>

#include "cli/arguments.hpp"

// Checks that keep a command from working on a store that its user did not mean.

namespace tutti::cli {

/// For a command that the API does not serve. Throws WrongCall if TUTTI_URL names a daemon, unless
/// one of `flags` names a store.
void refuse_daemon(std::string_view command, const Arguments& flags);

/// Opening a store that is missing makes it. These come first, and do nothing with a daemon.
void warn_of_new_store(const Arguments& flags);
void require_store(const Arguments& flags);

}  // namespace tutti::cli
