#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "plugins/sdk/context.hpp"

namespace tutti {

namespace ssh {
struct Target;
}

/// The host keys that were seen first, under `ssh/` in the data folder. Each route to a host has a
/// file of its own, because the same private address behind another bastion is another machine.
/// It holds no state, so any thread or process may use one at any time. Failures throw Error.
class KnownHosts {
 public:
  struct Entry {
    std::string host;  ///< "10.0.0.5", "10.0.0.5:2222"
    std::string bastion;
    std::string key_type;
    std::string key;
  };

  explicit KnownHosts(const Path& data_folder);

  [[nodiscard]] std::vector<Entry> list() const;

  /// Forgets "HOST:PORT", or "HOST" on every port. Returns how many keys that were.
  std::size_t forget(std::string_view host) const;

  /// Forgets the key at a Compute's address, and those that operations on it have used.
  void forget_instance(InstanceContext& host) const;

  /// Notes that an operation on `host` uses `target`: by the time that a Compute is deleted, its
  /// address may be gone from its properties.
  void note_use(const InstanceContext& host, const ssh::Target& target) const;

  /// Where `ssh` runs, and so what file_of is relative to.
  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] static Path file_of(const ssh::Target& target);
  [[nodiscard]] bool knows(const ssh::Target& target) const;

  /// Makes the folders that `ssh` will write in.
  void prepare() const;

 private:
  [[nodiscard]] Path uses_of(const InstanceContext& host) const;

  Path folder_;
};

}  // namespace tutti
