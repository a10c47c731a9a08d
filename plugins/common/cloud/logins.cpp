#include "plugins/common/cloud/logins.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/json.hpp"

namespace tutti::cloud {

using namespace std::chrono_literals;

struct SharedLogin::Entry {
  std::timed_mutex mutex;
  std::shared_ptr<const Login> login;
  std::atomic<Time> renew_at{Time{}};
};

SharedLogin::SharedLogin(Attempt& attempt, const Value& credentials, std::function<Login()> log_in)
    : attempt_{attempt},
      log_in_{std::move(log_in)},
      entry_{entry_for(sha256_hex(to_json(credentials)))} {}

std::shared_ptr<SharedLogin::Entry> SharedLogin::entry_for(const std::string& digest) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<Entry>> entries;
  const std::scoped_lock lock{mutex};
  if (const auto found = entries.find(digest); found != entries.end()) return found->second;
  std::erase_if(entries, [now = current_time()](const auto& entry) {
    return entry.second.use_count() == 1 && entry.second->renew_at.load() <= now;
  });
  return entries[digest] = std::make_shared<Entry>();
}

std::shared_ptr<const Login> SharedLogin::get() {
  return get_other_than(nullptr);
}

std::shared_ptr<const Login> SharedLogin::get_other_than(const Login* refused) {
  std::unique_lock lock{entry_->mutex, std::defer_lock};
  while (!lock.try_lock_until(std::chrono::system_clock::now() + 100ms)) {
    if (attempt_.context.stop_token().stop_requested()) throw unavailable("stopped during a login");
  }
  const Time now = current_time();
  if (!entry_->login || entry_->login.get() == refused || now >= entry_->renew_at.load()) {
    entry_->login = nullptr;
    const int changes = attempt_.possible_changes;
    // However a login goes, it makes nothing that could be left behind.
    const std::shared_ptr<void> uncount{nullptr,
                                        [&](void*) { attempt_.possible_changes = changes; }};
    entry_->login = std::make_shared<const Login>(log_in_());
    const Duration lifetime = entry_->login->lifetime;
    entry_->renew_at = now + lifetime - std::min<Duration>(lifetime / 4, 5min);
  }
  attempt_.context.hide(entry_->login->token);
  return entry_->login;
}

HttpReply SharedLogin::send(const std::function<HttpReply(const Login&)>& request) {
  const std::shared_ptr<const Login> login = get();
  HttpReply reply = request(*login);
  return reply.status == 401 ? request(*get_other_than(login.get())) : reply;
}

}  // namespace tutti::cloud
