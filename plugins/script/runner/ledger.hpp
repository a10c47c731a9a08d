#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/file_descriptor.hpp"
#include "core/files.hpp"
#include "plugins/script/runner/groups.hpp"

namespace tutti::runner {

/// The file from which a runner learns what the one before it left running. Its lock makes a runner
/// the only one.
///
/// It is never flushed, since no process survives a power cut. Each entry has a slot of its own, so
/// changing one needs no room on the disk.
class Ledger {
 public:
  using Slot = std::size_t;

  struct Entry {
    Slot slot = 0;
    std::string key;
    int attempt = 0;
    Path staging_folder;
    Group group;            ///< Its id is zero if the process never ran.
    bool finished = false;  ///< The process has exited, and its group lives on.
  };

  /// Nothing if another runner holds it.
  [[nodiscard]] static std::optional<Ledger> take(const Path& path);

  /// What earlier runners left. To be called once, before any change.
  [[nodiscard]] std::vector<Entry> recover();

  /// Gives `entry` its slot. Throws Error if it cannot be written.
  void add(Entry& entry);

  /// Called by the new process itself, before it executes anything. It shares the lock until then,
  /// so whenever the runner is killed, the next one finds every process that runs.
  [[nodiscard]] bool sign(Slot slot, const Group& group) const noexcept;

  void mark_finished(Slot slot);
  void remove(Slot slot);

 private:
  explicit Ledger(FileDescriptor file);

  bool write(Slot slot, std::size_t offset, const void* bytes, std::size_t size) const noexcept;

  FileDescriptor file_;
  std::string world_;
  std::size_t slots_ = 0;
  std::vector<Slot> free_;
};

}  // namespace tutti::runner
