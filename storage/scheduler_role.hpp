#pragma once

#include <string>

#include "core/file_descriptor.hpp"
#include "core/files.hpp"

namespace tutti {

/// The right to run a data folder's executions, which one process at a time holds. The system
/// releases it when that process dies.
class SchedulerRole {
 public:
  /// `holder` is what others are told: "tutti serve". A role that is held is a conflict, whose
  /// message names the holder and its process.
  SchedulerRole(const Path& folder, const std::string& holder);

  /// Blocks until someone calls ring, in any process.
  void wait_for_ring() const;
  void ring_own() const;

  /// Asks the holder to look at the store, and says whether there is one.
  static bool ring(const Path& folder);

 private:
  FileDescriptor lock_;
  FileDescriptor bell_;
};

}  // namespace tutti
