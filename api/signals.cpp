#include "api/signals.hpp"

#include <atomic>

#include <semaphore.h>

namespace tutti::api {
namespace {

sem_t received;
std::atomic<int> hangups = 0;

void receive(int signal) {
  if (signal == SIGHUP) ++hangups;
  sem_post(&received);
}

}  // namespace

Signals::Signals(std::function<void()> on_hangup) : on_hangup_{std::move(on_hangup)} {
  sem_init(&received, 0, 0);
  struct sigaction action {};
  action.sa_handler = receive;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (signal == SIGHUP && !on_hangup_) continue;
    sigaction(signal, &action, &earlier_.emplace_back(signal, action).second);
  }
}

Signals::~Signals() {
  for (const auto& [signal, action] : earlier_) sigaction(signal, &action, nullptr);
}

void Signals::wait() const {
  while (true) {
    if (sem_wait(&received) != 0) continue;
    if (hangups == 0) return;
    --hangups;
    on_hangup_();
  }
}

void Signals::stop() {
  receive(SIGTERM);
}

}  // namespace tutti::api
