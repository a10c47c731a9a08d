#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "plugins/script/runner/ledger.hpp"

namespace tutti::runner {

/// The groups that finished scripts have left running. They are services, and are left alone unless
/// the very attempt that started them is made again, which shows that its result was lost.
class Leftovers {
 public:
  explicit Leftovers(Ledger& ledger) : ledger_{ledger} {}

  /// Takes over the entry, and removes it from the ledger if its group is empty.
  void add(Ledger::Entry entry);

  [[nodiscard]] std::optional<Ledger::Entry> take(const std::string& key, int attempt);

 private:
  void forget(pid_t group);
  void forget_the_dead();

  Ledger& ledger_;
  std::unordered_map<pid_t, Ledger::Entry> by_group_;
  std::map<std::pair<std::string, int>, pid_t> by_attempt_;
  std::size_t sweep_at_ = 64;
};

}  // namespace tutti::runner
