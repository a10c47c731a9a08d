#include "plugins/script/process/frames.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>

#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>

namespace tutti {
namespace {

using Length = std::uint32_t;

void append_length(std::string& bytes, std::size_t size) {
  const auto length = static_cast<Length>(size);
  bytes.append(reinterpret_cast<const char*>(&length), sizeof length);
}

/// Removes a length and that many bytes, if all are there.
std::optional<std::string_view> take_counted(std::string_view& bytes) {
  Length length = 0;
  if (bytes.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof length);
  if (bytes.size() - sizeof length < length) return std::nullopt;
  const std::string_view counted = bytes.substr(sizeof length, length);
  bytes.remove_prefix(sizeof length + length);
  return counted;
}

FileDescriptor open_socket(std::string_view address, int flags,
                           int (*attach)(int, const sockaddr*, socklen_t)) {
  sockaddr_un name{.sun_family = AF_UNIX};
  if (address.size() >= sizeof name.sun_path) {
    errno = ENAMETOOLONG;
    return {};
  }
  address.copy(name.sun_path, address.size());
  if (address.starts_with('@')) name.sun_path[0] = '\0';
  const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + address.size());

  FileDescriptor socket{::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0)};
  if (!socket || attach(socket.get(), reinterpret_cast<const sockaddr*>(&name), size) != 0) {
    return {};
  }
  return socket;
}

}  // namespace

std::string encode(const Frame& frame) {
  std::size_t size = 0;
  for (const std::string& field : frame) size += sizeof(Length) + field.size();
  std::string bytes;
  bytes.reserve(sizeof(Length) + size);
  append_length(bytes, size);
  for (const std::string& field : frame) {
    append_length(bytes, field.size());
    bytes += field;
  }
  return bytes;
}

std::int64_t number_at(const Frame& frame, std::size_t position) {
  std::int64_t number = 0;
  if (position < frame.size()) {
    const std::string& field = frame[position];
    std::from_chars(field.data(), field.data() + field.size(), number);
  }
  return number;
}

FrameReader::Received FrameReader::receive(int socket) {
  std::array<char, 65536> bytes;
  ssize_t size = 0;
  do {
    size = ::read(socket, bytes.data(), bytes.size());
  } while (size < 0 && errno == EINTR);
  if (size <= 0) return size < 0 && errno == EAGAIN ? Received::nothing_yet : Received::end;
  add({bytes.data(), static_cast<std::size_t>(size)});
  return Received::data;
}

void FrameReader::add(std::string_view bytes) {
  buffer_.erase(0, std::exchange(taken_, 0));
  buffer_ += bytes;
}

std::optional<Frame> FrameReader::next() {
  std::string_view rest = std::string_view{buffer_}.substr(taken_);
  std::optional<std::string_view> body = take_counted(rest);
  if (!body) return std::nullopt;
  taken_ = buffer_.size() - rest.size();

  std::string_view fields = *body;
  Frame frame;
  while (const auto field = take_counted(fields)) frame.emplace_back(*field);
  return frame;
}

bool send_frame(int socket, const Frame& frame) {
  const std::string bytes = encode(frame);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent = ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

void set_socket_timeout(int socket, double seconds) {
  // Zero would mean for ever.
  const auto microseconds = static_cast<std::int64_t>(std::clamp(seconds, 1e-3, 1e9) * 1e6);
  const timeval timeout{.tv_sec = microseconds / 1'000'000, .tv_usec = microseconds % 1'000'000};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    ::setsockopt(socket, SOL_SOCKET, option, &timeout, sizeof timeout);
  }
}

FileDescriptor connect_to(std::string_view address) {
  return open_socket(address, 0, ::connect);
}

FileDescriptor listen_on(std::string_view address) {
  FileDescriptor socket = open_socket(address, SOCK_NONBLOCK, ::bind);
  if (!socket || ::listen(socket.get(), SOMAXCONN) != 0) return {};
  return socket;
}

}  // namespace tutti
