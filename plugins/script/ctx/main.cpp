// ctx: lets a script read and change its operation's context. It only carries the words to Tutti
// and does as the reply says: see ctx/server.hpp.

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include <fcntl.h>
#include <sys/stat.h>

#include "plugins/script/ctx/command_line.hpp"
#include "plugins/script/process/frames.hpp"

namespace tutti::ctx {
namespace {

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

[[noreturn]] void fail(const std::string& message) {
  write_all(STDERR_FILENO, "ctx: " + message + "\n");
  std::exit(1);
}

[[noreturn]] void fail_to(const std::string& action) {
  fail("cannot " + action + ": " + std::strerror(errno));
}

std::string read_standard_input() {
  std::string text;
  char bytes[4096];
  for (ssize_t size = 0; (size = ::read(STDIN_FILENO, bytes, sizeof bytes)) > 0;) {
    text.append(bytes, static_cast<std::size_t>(size));
  }
  return text;
}

/// The URL is unix:ADDRESS/TOKEN.
FileDescriptor ask(const CommandLine& line, const Frame& arguments) {
  const char* inherited = std::getenv("CTX_SOCKET_URL");
  std::string url = line.socket_url;
  if (url.empty() && inherited != nullptr) url = inherited;
  if (url.empty()) fail("CTX_SOCKET_URL is not set: only an operation's script can call ctx");

  constexpr std::string_view scheme = "unix:";
  const std::size_t slash = url.rfind('/');
  if (!url.starts_with(scheme) || slash == std::string::npos) {
    fail("the socket URL is not one that Tutti has given out");
  }
  FileDescriptor socket = connect_to(url.substr(scheme.size(), slash - scheme.size()));
  if (!socket && errno == ECONNREFUSED) fail("the operation has ended");
  if (!socket) fail_to("reach Tutti");
  set_socket_timeout(socket.get(), line.timeout);
  // A failure shows as the end of the reply.
  if (send_frame(socket.get(), {url.substr(slash + 1)})) send_frame(socket.get(), arguments);
  return socket;
}

Frame next_frame(const FileDescriptor& socket, FrameReader& reply) {
  while (true) {
    if (std::optional<Frame> frame = reply.next()) {
      frame->resize(4);
      return *frame;
    }
    const FrameReader::Received received = reply.receive(socket.get());
    if (received == FrameReader::Received::end) fail("the operation has ended");
    if (received == FrameReader::Received::nothing_yet) fail("Tutti did not answer in time");
  }
}

void make_folder(const std::string& path, mode_t mode) {
  for (std::size_t slash = 0; (slash = path.find('/', slash + 1)) != std::string::npos;) {
    ::mkdir(path.substr(0, slash).c_str(), 0777);
  }
  if (::mkdir(path.c_str(), mode) != 0 && errno != EEXIST) fail_to("create the folder " + path);
}

int obey(const FileDescriptor& socket) {
  FrameReader reply;
  FileDescriptor file;
  std::string path;
  while (true) {
    const Frame frame = next_frame(socket, reply);
    const auto mode = static_cast<mode_t>(number_at(frame, 2));
    if (frame[0] == "folder") {
      make_folder(frame[1], mode);
    } else if (frame[0] == "file") {
      path = frame[1];
      file = FileDescriptor{::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, mode)};
      if (!file) fail_to("write " + path);
    } else if (frame[0] == "data") {
      if (!write_all(file.get(), frame[1])) fail_to("write " + path);
    } else {
      write_all(STDERR_FILENO, frame[3]);
      if (!write_all(STDOUT_FILENO, frame[2])) fail_to("print");
      return static_cast<int>(number_at(frame, 1));
    }
  }
}

}  // namespace
}  // namespace tutti::ctx

int main(int argc, char** argv) {
  using namespace tutti::ctx;
  tutti::Frame arguments(argv + 1, argv + argc);
  if (arguments.size() == 1 && arguments[0] == call_option) {
    arguments.push_back(read_standard_input());
    return obey(ask({.timeout = 1e9}, arguments));  // the operation's own timeout is the limit
  }

  const CommandLine line = read_command_line(arguments);
  if (line.wants_help) return write_all(STDOUT_FILENO, usage) ? 0 : 1;
  if (!line.error.empty()) {
    write_all(STDERR_FILENO, std::string{usage} + "ctx: " + line.error + "\n");
    return 2;
  }
  return obey(ask(line, arguments));
}
