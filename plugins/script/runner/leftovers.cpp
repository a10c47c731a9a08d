#include "plugins/script/runner/leftovers.hpp"

#include <cerrno>
#include <csignal>

namespace tutti::runner {
namespace {

bool has_members(pid_t group) {
  return group > 1 && (::killpg(group, 0) == 0 || errno == EPERM);
}

}  // namespace

void Leftovers::add(Ledger::Entry entry) {
  const pid_t group = entry.group.id;
  forget(group);  // an earlier group of that number has gone, or it would not have been given out
  if (!has_members(group)) {
    ledger_.remove(entry.slot);
    return;
  }
  ledger_.mark_finished(entry.slot);
  by_attempt_[{entry.key, entry.attempt}] = group;
  by_group_.emplace(group, std::move(entry));
  if (by_group_.size() >= sweep_at_) forget_the_dead();
}

std::optional<Ledger::Entry> Leftovers::take(const std::string& key, int attempt) {
  const auto found = by_attempt_.extract({key, attempt});
  if (!found) return std::nullopt;
  return std::move(by_group_.extract(found.mapped()).mapped());
}

void Leftovers::forget(pid_t group) {
  if (const auto found = by_group_.extract(group)) {
    by_attempt_.erase({found.mapped().key, found.mapped().attempt});
    ledger_.remove(found.mapped().slot);
  }
}

void Leftovers::forget_the_dead() {
  std::vector<pid_t> dead;
  for (const auto& [group, entry] : by_group_) {
    if (!has_members(group)) dead.push_back(group);
  }
  for (const pid_t group : dead) forget(group);
  sweep_at_ = 2 * by_group_.size() + 64;
}

}  // namespace tutti::runner
