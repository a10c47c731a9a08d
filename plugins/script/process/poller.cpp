#include "plugins/script/process/poller.hpp"

#include <array>

#include <sys/epoll.h>

#include "core/error.hpp"

namespace tutti {

Poller::Poller() : epoll_{::epoll_create1(EPOLL_CLOEXEC)} {
  if (!epoll_) throw system_failure("wait for a script");
}

void Poller::watch(int descriptor, std::function<void()> handler, Interest interest) {
  epoll_event event{.events = EPOLLIN, .data = {.fd = descriptor}};
  if (interest == Interest::changes) event.events |= EPOLLOUT | EPOLLET;
  if (::epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, descriptor, &event) != 0) {
    throw system_failure("wait for a script");
  }
  handlers_[descriptor] = std::move(handler);
}

void Poller::forget(int descriptor) {
  if (handlers_.erase(descriptor) > 0) {
    ::epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, descriptor, nullptr);
  }
}

void Poller::dispatch(int timeout_milliseconds) {
  std::array<epoll_event, 64> events;
  const int count = ::epoll_wait(epoll_.get(), events.data(), events.size(), timeout_milliseconds);
  for (int index = 0; index < count; ++index) {
    const auto found = handlers_.find(int{events[index].data.fd});
    if (found == handlers_.end()) continue;
    const std::function<void()> handler = found->second;  // it may forget itself
    handler();
  }
}

}  // namespace tutti
