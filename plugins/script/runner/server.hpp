#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "plugins/script/runner/jobs.hpp"

namespace tutti::runner {

/// The runner's one loop: it takes requests from its socket, and passes on what their jobs say.
class Server {
 public:
  /// Every signal must be blocked. With a `home`, this is a tenant's runner: it gives its scripts
  /// its own variables, and stays until SIGTERM, as what they started lives only as long as its
  /// unit.
  Server(FileDescriptor listener, Ledger ledger, Path home = {});

  /// Returns when nobody is connected, nothing runs and no pipe is open; or after SIGTERM, once the
  /// running scripts have been ended.
  void run();

 private:
  struct Connection {
    FileDescriptor socket;
    FrameReader requests;
    std::string unsent;  ///< Bounded by the limits on a process's output.
    bool input_ended = false;
    bool awaits_job = false;
    Jobs::Id job = 0;
  };

  void accept();
  void take_signals();
  void receive(int socket);
  void handle(Connection& connection, Frame frame);
  void submit(Connection& connection, Frame frame);
  void send(Connection& connection, const Frame& frame);
  void flush(int socket);
  [[nodiscard]] bool has_work() const;
  [[nodiscard]] int milliseconds_to_wait() const;

  Path home_;
  Poller poller_;
  FileDescriptor listener_;
  FileDescriptor signals_;
  Jobs jobs_;
  std::unordered_map<int, Connection> connections_;
  std::vector<int> to_flush_;
  /// Closed only before the next wait, so that the last owner sees the runner gone by then.
  std::vector<FileDescriptor> to_close_;
  /// Whoever started the runner gets until then to connect.
  std::optional<Clock::time_point> first_owner_due_;
  bool shutting_down_ = false;
};

}  // namespace tutti::runner
