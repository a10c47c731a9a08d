#include "plugins/ssh/connection.hpp"

#include <thread>

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text.hpp"
#include "plugins/script/environment.hpp"
#include "plugins/ssh/failure.hpp"
#include "plugins/ssh/shell.hpp"

namespace tutti::ssh {
namespace {

constexpr std::string_view greeting = "tutti-is-logged-in";

}  // namespace

Connection::Connection(const Target& target, const KnownHosts& known_hosts)
    : target_{target},
      known_hosts_{known_hosts},
      login_{target, known_hosts},
      socket_{random_text(12) + ".sock"},
      deadline_{std::chrono::steady_clock::now() + target.connect_timeout + answer_timeout},
      master_{run_ssh("yes")} {
  master_.send(fmt::format("echo {}; exec cat >/dev/null\n", greeting));
}

Connection::~Connection() {
  std::error_code ignored;
  std::filesystem::remove(known_hosts_.folder() / socket_, ignored);
}

void Connection::await_login(const std::stop_token& stop) {
  for (;; check_not_stopped(stop)) {
    // Whoever gets the lock attends to `ssh` for all who wait, and each stays free to leave.
    const std::unique_lock lock{mutex_, std::try_to_lock};
    if (!lock) {
      std::this_thread::sleep_for(Duration{5});
      continue;
    }
    if (state_ == State::connecting) attend(wait_slice);
    if (state_ == State::ready) return;
    if (state_ == State::ended) throw SessionFailure{master_.errors};
  }
}

bool Connection::is_usable() {
  const std::unique_lock lock{mutex_, std::try_to_lock};
  if (!lock) return true;  // Another thread is finding out.
  if (state_ != State::ended) attend({});
  return state_ == State::connecting || (state_ == State::ready && is_key_kept());
}

std::shared_ptr<void> Connection::take_turn(int limit, const std::stop_token& stop) {
  std::unique_lock lock{turns_mutex_};
  turn_ended_.wait(lock, stop, [&] { return turns_ < limit; });
  check_not_stopped(stop);
  ++turns_;
  return {this, [](Connection* connection) {
            const std::scoped_lock ending{connection->turns_mutex_};
            --connection->turns_;
            connection->turn_ended_.notify_all();
          }};
}

Subprocess Connection::open_shell() const {
  return run_ssh("no");
}

Subprocess Connection::run_ssh(const std::string& master) const {
  const Strings options{"-oControlMaster=" + master, "-oControlPersist=no", "-S", socket_};
  return {login_.command(options, std::string{entry_command}),
          to_environment(inherited_variables()), known_hosts_.folder()};
}

void Connection::attend(Duration patience) {
  const bool is_open = master_.exchange(patience);
  const bool has_greeted = contains(master_.output, greeting);
  keep_tail(master_.output);
  keep_tail(master_.errors);

  const auto fail = [&](std::string_view cause) {
    master_.errors += cause;
    state_ = State::ended;
  };
  if (!is_open) return fail("");
  if (state_ != State::connecting) return;
  if (has_greeted) {
    if (!is_key_kept())
      return fail("\nits key cannot be stored in " + known_hosts_.folder().string());
    state_ = State::ready;
  } else if (std::chrono::steady_clock::now() > deadline_) {
    fail("\nthe login timed out");
  }
}

bool Connection::is_key_kept() const {
  return !target_.host_key.empty() || known_hosts_.knows(target_);
}

}  // namespace tutti::ssh
