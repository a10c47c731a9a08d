#pragma once

#include <array>

#include "plugins/script/process/process.hpp"
#include "plugins/script/runner/ledger.hpp"

namespace tutti::runner {

struct Child {
  Group group;
  /// By Stream. Reading does not block. Merged streams have only the first.
  std::array<FileDescriptor, 2> pipes;
};

/// Writes the files and starts the process, in a group of its own and with no signal blocked. A
/// program that cannot be executed says so on its standard error and exits, as in a shell.
///
/// The caller must have one thread. That is also why the files cannot be "busy": no other thread
/// forks while they are open.
[[nodiscard]] Child spawn(const ProcessSpec& spec, const Ledger& ledger, Ledger::Slot slot);

/// Lets this process open as many files as it may. Its children get the limit that it had.
void raise_open_file_limit();

}  // namespace tutti::runner
