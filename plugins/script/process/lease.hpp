#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "plugins/script/process/protocol.hpp"

namespace tutti {

/// Keeps a runner there, and assured that this process is alive, for as long as processes run and a
/// little longer. It renews on a thread of its own, so a worker that is held up loses nothing.
class RunnerLease {
 public:
  RunnerLease(const Path& data_folder, const Path& program_folder, Duration lease_time);
  /// On a runner that someone else starts, and that listens at `socket`.
  RunnerLease(Path socket, Duration lease_time);
  ~RunnerLease();

  /// The lease is renewed as long as a result lives.
  [[nodiscard]] std::shared_ptr<void> hold();

  /// Starts the runner if there is none, and asks it to run `spec`. Needs a hold.
  [[nodiscard]] FileDescriptor request(const ProcessSpec& spec);

  /// The home folder of a runner that someone else starts.
  [[nodiscard]] Path home();

 private:
  FileDescriptor connect();
  void require_presence();
  bool greet(const std::string& address);
  void renew_until(const std::stop_token& stop);

  const Path folder_path_;
  const Path program_;
  const Path socket_;  ///< In place of those two.
  const Duration lease_time_;
  const std::string owner_;

  std::mutex mutex_;  ///< Guards all below.
  std::condition_variable_any greeted_;
  std::optional<RunnerFolder> folder_;
  FileDescriptor presence_;
  Path home_;
  int holds_ = 0;
  bool used_lately_ = false;
  std::jthread renewer_;
};

/// A tenant's runner has the user of its scripts, so what it says is not trusted to be short.
/// Throws Error if more has come of an unfinished frame than any answer holds.
void require_sane_answer(const FrameReader& answers);

}  // namespace tutti
