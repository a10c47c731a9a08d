#pragma once

#include <string>
#include <string_view>

#include <sys/types.h>

#include "core/file_descriptor.hpp"
#include "core/files.hpp"
#include "core/time.hpp"
#include "core/value.hpp"

namespace tutti::ssh {

/// A child process that this one talks to without ever blocking on it. It has a session of its own,
/// so a terminal can neither interrupt it nor be asked for a password. Its process group is killed
/// with this object.
class Subprocess {
 public:
  /// `command` is looked up in PATH. Throws Error if it cannot be started.
  Subprocess(const Strings& command, const Strings& environment, const Path& working_folder);
  Subprocess(Subprocess&& other) noexcept;
  Subprocess& operator=(Subprocess&&) = delete;
  ~Subprocess();

  /// Queues input. What the child does not live to read is dropped.
  void send(std::string_view bytes);
  [[nodiscard]] std::size_t unsent() const { return queue_.size() - sent_; }
  /// Drops what is unsent.
  void close_input();

  /// Waits up to `patience` for something to do, then sends and receives what it can. False once
  /// both outputs have ended.
  bool exchange(Duration patience);

  /// What has been received. The owner takes from these what it has dealt with.
  std::string output;
  std::string errors;

 private:
  void write_some();

  pid_t pid_ = 0;
  FileDescriptor input_;
  FileDescriptor output_;
  FileDescriptor errors_;
  std::string queue_;
  std::size_t sent_ = 0;
};

}  // namespace tutti::ssh
