#include "plugins/script/ctx/server.hpp"

#include <algorithm>

#include <fcntl.h>
#include <sodium.h>
#include <sys/socket.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/random.hpp"

namespace tutti {
namespace {

constexpr std::size_t token_size = 32;
constexpr std::size_t max_request_size = std::size_t{64} << 20;
constexpr std::size_t max_callers = 256;
constexpr std::size_t chunk_size = std::size_t{256} << 10;
constexpr double seconds_to_take_a_reply = 10;

/// False if the caller has gone.
bool send_file(int socket, const Path& path) {
  const FileDescriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!file) throw system_failure("open " + path.string());
  while (true) {
    std::string chunk(chunk_size, '\0');
    const ssize_t size = ::read(file.get(), chunk.data(), chunk.size());
    if (size < 0) throw system_failure("read " + path.string());
    if (size == 0) return true;
    chunk.resize(static_cast<std::size_t>(size));
    if (!send_frame(socket, {"data", std::move(chunk)})) return false;
  }
}

bool send_download(int socket, const Download& download) {
  const char* kind = download.is_folder ? "folder" : "file";
  if (!send_frame(socket, {kind, download.target, std::to_string(download.mode)})) return false;
  if (download.is_folder) return true;
  return download.source.empty() ? send_frame(socket, {"data", download.content})
                                 : send_file(socket, download.source);
}

void send_reply(int socket, const CtxReply& reply) {
  set_socket_timeout(socket, seconds_to_take_a_reply);
  try {
    for (const Download& download : reply.downloads) {
      if (!send_download(socket, download)) return;
    }
    send_frame(socket, {"exit", std::to_string(reply.status), reply.output, reply.errors});
  } catch (const Error& error) {
    send_frame(socket, {"exit", "1", "", fmt::format("ctx: {}\n", error.what())});
  }
}

}  // namespace

CtxServer::CtxServer(CtxSession& session)
    : session_{session},
      address_{"@tutti-ctx-" + random_text(16)},
      token_{random_text(token_size)},
      listener_{listen_on(address_)} {
  if (!listener_) throw system_failure("create a socket for ctx");
  poller_.watch(listener_.get(), [this] { accept(); });
}

std::string CtxServer::url() const {
  return fmt::format("unix:{}/{}", address_, token_);
}

void CtxServer::accept() {
  FileDescriptor socket{::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)};
  if (!socket) {
    if (errno == EMFILE || errno == ENFILE) throw system_failure("answer ctx");
    return;
  }
  if (callers_.size() >= max_callers) {
    const auto stranger = std::find_if(callers_.begin(), callers_.end(),
                                       [](const Caller& caller) { return !caller.has_token; });
    if (stranger != callers_.end()) drop(stranger);
  }
  const auto caller = callers_.insert(callers_.end(), {.socket = std::move(socket)});
  poller_.watch(caller->socket.get(), [this, caller] {
    if (!hear(*caller)) drop(caller);
  });
}

bool CtxServer::hear(Caller& caller) {
  const int socket = caller.socket.get();
  if (caller.request.receive(socket) == FrameReader::Received::end) return false;
  if (!caller.has_token) {
    const std::optional<Frame> token = caller.request.next();
    if (!token) return caller.request.buffered() <= 2 * token_size;
    caller.has_token = token->size() == 1 && token->front().size() == token_size &&
                       ::sodium_memcmp(token->front().data(), token_.data(), token_size) == 0;
  }

  const std::optional<Frame> arguments = caller.request.next();
  CtxReply reply{.status = 1};
  if (!caller.has_token) {
    reply.errors = "ctx: the socket URL is not this operation's\n";
  } else if (arguments) {
    reply = session_.answer(*arguments);
  } else if (caller.request.buffered() > max_request_size) {
    reply.errors = fmt::format("ctx: a call may hold at most {} MiB\n", max_request_size >> 20);
  } else {
    return true;
  }
  ::fcntl(socket, F_SETFL, 0);
  send_reply(socket, reply);
  return false;
}

void CtxServer::drop(Callers::iterator caller) {
  poller_.forget(caller->socket.get());
  callers_.erase(caller);
}

}  // namespace tutti
