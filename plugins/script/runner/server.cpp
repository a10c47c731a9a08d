#include "plugins/script/runner/server.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <thread>

#include <sys/signalfd.h>
#include <sys/socket.h>

#include "core/error.hpp"

namespace tutti::runner {
namespace {

using namespace std::chrono_literals;

FileDescriptor open_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT}) ::sigaddset(&signals, signal);
  FileDescriptor descriptor{::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK)};
  if (!descriptor) throw system_failure("wait for signals");
  return descriptor;
}

void add_own_variables(Strings& environment) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view own = *entry;
    const std::string_view name = own.substr(0, own.find('=') + 1);
    const auto has_name = [name](const std::string& given) { return given.starts_with(name); };
    if (std::none_of(environment.begin(), environment.end(), has_name))
      environment.emplace_back(own);
  }
}

}  // namespace

Server::Server(FileDescriptor listener, Ledger ledger, Path home)
    : home_{std::move(home)},
      listener_{std::move(listener)},
      signals_{open_signals()},
      jobs_{std::move(ledger), poller_},
      first_owner_due_{Clock::now() + 2s} {
  poller_.watch(listener_.get(), [this] { accept(); });
  poller_.watch(signals_.get(), [this] { take_signals(); });
}

void Server::run() {
  while (has_work()) {
    to_close_.clear();
    poller_.dispatch(milliseconds_to_wait());
    jobs_.meet_deadlines();
    for (const int socket : std::exchange(to_flush_, {})) flush(socket);
    if (first_owner_due_ && *first_owner_due_ <= Clock::now()) first_owner_due_.reset();
  }
  jobs_.clean_up();
}

void Server::accept() {
  FileDescriptor accepted{
      ::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)};
  if (!accepted) {
    if (errno != EAGAIN) std::this_thread::sleep_for(10ms);  // until a descriptor is free
    return;
  }
  const int socket = accepted.get();
  poller_.watch(
      socket, [this, socket] { receive(socket); }, Poller::Interest::changes);
  connections_[socket].socket = std::move(accepted);
  first_owner_due_.reset();
}

void Server::take_signals() {
  for (signalfd_siginfo signal{}; ::read(signals_.get(), &signal, sizeof signal) > 0;) {
    if (signal.ssi_signo == SIGCHLD) continue;
    shutting_down_ = true;
    poller_.forget(listener_.get());
    listener_ = {};
    jobs_.stop_all(ProcessExit::Cause::runner_lost);
  }
  jobs_.reap();
}

void Server::receive(int socket) {
  Connection& connection = connections_.at(socket);
  to_flush_.push_back(socket);
  if (connection.input_ended) return;

  FrameReader::Received received{};
  while ((received = connection.requests.receive(socket)) == FrameReader::Received::data) {
  }
  if (received == FrameReader::Received::end) {
    // A request that came together with the end is not wanted any more.
    connection.input_ended = true;
    if (connection.awaits_job) {
      jobs_.stop(connection.job, ProcessExit::Cause::stopped);
    } else if (connection.requests.next()) {
      send(connection, exit_frame({.cause = ProcessExit::Cause::stopped}));
    }
    return;
  }
  while (std::optional<Frame> frame = connection.requests.next()) {
    handle(connection, std::move(*frame));
  }
}

void Server::handle(Connection& connection, Frame frame) {
  if (frame.empty()) return;
  if (frame[0] == "hello") {
    send(connection, {"hello", home_.string()});
  } else if (frame[0] == "renew" && frame.size() > 1) {
    jobs_.renew(frame[1]);
  } else if (frame[0] == "run" && !connection.awaits_job) {
    submit(connection, std::move(frame));
  }
}

void Server::submit(Connection& connection, Frame frame) {
  RunRequest request;
  try {
    if (shutting_down_) throw unavailable("tutti-runner is shutting down");
    request = read_run_frame(std::move(frame));
  } catch (const Error& error) {
    send(connection, {"refused", error.what()});
    return;
  }
  if (!home_.empty()) add_own_variables(request.spec.environment);
  connection.requests = {};      // it held the whole script
  connection.awaits_job = true;  // which keeps it, and the references below, alive
  connection.job = jobs_.submit(
      std::move(request),
      {.on_line =
           [this, &connection](Stream stream, std::string_view line) {
             send(connection, {stream == Stream::out ? "out" : "err", std::string{line}});
           },
       .on_end =
           [this, &connection](const Frame& last) {
             connection.awaits_job = false;
             to_flush_.push_back(connection.socket.get());
             send(connection, last);
           }});
}

void Server::send(Connection& connection, const Frame& frame) {
  if (connection.unsent.empty()) to_flush_.push_back(connection.socket.get());
  connection.unsent += encode(frame);
}

/// Sends what the socket will take, and drops a connection that has served its purpose.
void Server::flush(int socket) {
  const auto found = connections_.find(socket);
  if (found == connections_.end()) return;
  Connection& connection = found->second;
  std::string& unsent = connection.unsent;
  if (!unsent.empty()) {
    const ssize_t sent = ::send(socket, unsent.data(), unsent.size(), MSG_NOSIGNAL);
    if (sent > 0) unsent.erase(0, static_cast<std::size_t>(sent));
    if (sent < 0 && errno != EAGAIN) unsent.clear();
  }
  if (connection.input_ended && !connection.awaits_job && unsent.empty()) {
    poller_.forget(socket);
    to_close_.push_back(std::move(connection.socket));
    connections_.erase(found);
  }
}

bool Server::has_work() const {
  if (jobs_.any_unfinished()) return true;
  if (shutting_down_) return false;
  return !home_.empty() || first_owner_due_ || !connections_.empty() || jobs_.any_pipe_open();
}

int Server::milliseconds_to_wait() const {
  const Clock::time_point deadline =
      std::min(jobs_.next_deadline(), first_owner_due_.value_or(Clock::time_point::max()));
  if (deadline == Clock::time_point::max()) return -1;
  const auto wait = std::clamp<Clock::duration>(deadline - Clock::now(), 0s, 1h);
  return static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(wait).count());
}

}  // namespace tutti::runner
