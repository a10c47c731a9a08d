#include "workflows/scheduler/membership.hpp"

#include <algorithm>
#include <utility>

#include <sys/stat.h>

#include <fmt/format.h>

#include "core/boot_id.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/pause.hpp"

namespace tutti {
namespace {

using namespace std::chrono_literals;

/// A copy of a folder has another, and the manager that it names may well be alive.
std::string identity_of(const Path& folder) {
  struct stat status {};
  if (::stat(folder.c_str(), &status) != 0) throw system_failure("examine " + folder.string());
  return fmt::format("{} {} {}\n", boot_id(), status.st_dev, status.st_ino);
}

}  // namespace

Membership::Membership(Cluster& cluster, const Path& folder, const SchedulerOptions& options,
                       std::function<void(Key)> attend)
    : cluster_{cluster}, options_{options}, attend_{std::move(attend)} {
  const Path record = folder / "manager";
  const std::string place = identity_of(folder);
  const std::string last = std::filesystem::exists(record) ? read_file(record) : "";
  if (last.starts_with(place)) cluster_.dismiss(last.substr(place.size()));
  write_private_file_durably(record, place + cluster_.id());
  renew();
  for (const auto job :
       {&Membership::keep_renewing, &Membership::guard_tenure, &Membership::keep_adopting}) {
    threads_.emplace_back([this, job](const std::stop_token& stop) { (this->*job)(stop); });
  }
  threads_.push_back(cluster_.watch([this] {
    const std::scoped_lock lock{mutex_};
    has_news_ = true;
    changed_.notify_all();
    if (options_.on_ring) options_.on_ring();
  }));
}

Membership::~Membership() {
  threads_.clear();
  try {
    cluster_.dismiss(cluster_.id());
  } catch (const std::exception& error) {
    log(LogLevel::warning,
        fmt::format("our executions move on when the lease lapses: {}", error.what()));
  }
}

void Membership::take_no_more() {
  if (leaving_.exchange(true)) return;
  try {
    renew();  // So that the others stop leaving us a share.
  } catch (const std::exception&) {
    // The next renewal says it.
  }
}

std::stop_token Membership::tenure() {
  check_tenure();
  const std::scoped_lock lock{mutex_};
  return tenure_.get_token();
}

void Membership::check_tenure() {
  const std::scoped_lock lock{mutex_};
  if (Clock::now() >= tenure_ends_) tenure_.request_stop();
}

void Membership::renew() {
  const Clock::time_point asked = Clock::now();
  cluster_.renew(options_.manager_name, options_.lease, leaving_);
  const std::scoped_lock lock{mutex_};
  if (Clock::now() >= tenure_ends_ || tenure_.stop_requested()) {
    std::exchange(tenure_, {}).request_stop();
    unbroken_since_ = asked;
  }
  tenure_ends_ = asked + options_.lease - heartbeat();
  changed_.notify_all();
}

void Membership::keep_renewing(const std::stop_token& stop) {
  bool failing = false;
  while (
      pause_unless_stopped(failing ? std::min<Duration>(heartbeat(), 250ms) : heartbeat(), stop)) {
    try {
      renew();
      if (std::exchange(failing, false)) log(LogLevel::info, "the lease is renewed again");
    } catch (const std::exception& error) {
      if (!std::exchange(failing, true))
        log(LogLevel::error, fmt::format("cannot renew the lease: {}", error.what()));
      const std::scoped_lock lock{mutex_};
      unbroken_since_ = Clock::now();
    }
  }
}

void Membership::guard_tenure(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (!stop.stop_requested()) {
    const Clock::time_point end = tenure_ends_;
    const auto renewed = [&] { return tenure_ends_ != end; };
    if (changed_.wait_until(lock, stop, end, renewed) || stop.stop_requested()) continue;
    log(LogLevel::error, "the lease is lapsing, so running operations are stopped");
    tenure_.request_stop();
    changed_.wait(lock, stop, renewed);
  }
}

void Membership::keep_adopting(const std::stop_token& stop) {
  Clock::time_point next_round;
  std::optional<Key> left_lying;
  while (!stop.stop_requested()) {
    std::unique_lock lock{mutex_};
    changed_.wait_until(lock, stop, next_round, [&] { return has_news_; });
    has_news_ = false;
    const bool settled = Clock::now() - unbroken_since_ >= 2 * heartbeat();
    lock.unlock();

    // Nobody announces a death, and an announcement may be lost: so there are rounds too.
    const bool is_round = Clock::now() >= next_round;
    if (is_round) next_round = Clock::now() + heartbeat();
    try {
      if (is_round && settled) cluster_.clear_away(2 * heartbeat());
      if (!leaving_) {
        const std::optional<Key> left = cluster_.adopt({.takes_from_lapsed = settled});
        if (is_round && left && left == left_lying) cluster_.adopt({settled, true});
        if (is_round) left_lying = left;
      }
      for (const Key execution : cluster_.needing_attention()) attend_(execution);
      if (is_round) release_locks();
    } catch (const std::exception& error) {
      log(is_unavailable(error) ? LogLevel::debug : LogLevel::error,
          fmt::format("cannot look for executions: {}", error.what()));
    }
  }
}

void Membership::lock(const std::string& name, const std::stop_token& stop) {
  {
    const std::scoped_lock lock{locks_mutex_};
    unreleased_.erase(name);
  }
  try {
    for (Duration pause = 10ms; !cluster_.try_lock(name);
         pause = std::min<Duration>(2 * pause, 500ms)) {
      if (!pause_unless_stopped(pause, stop))
        throw conflict(fmt::format("stopped while waiting for the lock '{}'", name));
    }
  } catch (const std::exception&) {
    unlock(name);  // We may have it, and only have lost the answer.
    throw;
  }
}

void Membership::unlock(const std::string& name) {
  {
    const std::scoped_lock lock{locks_mutex_};
    unreleased_.insert(name);
  }
  try {
    release_locks();
  } catch (const std::exception&) {
    // The next round tries again.
  }
}

void Membership::release_locks() {
  const std::scoped_lock lock{locks_mutex_};
  while (!unreleased_.empty()) {
    cluster_.unlock(*unreleased_.begin());
    unreleased_.erase(unreleased_.begin());
  }
}

}  // namespace tutti
