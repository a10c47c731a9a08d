#pragma once

#include <array>
#include <future>
#include <string>
#include <vector>

#include <arpa/inet.h>
#include <sys/socket.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/file_descriptor.hpp"

namespace tutti {

inline std::string reply_with(int status, const std::string& body, const std::string& header = {}) {
  return fmt::format("HTTP/1.1 {} X\r\nConnection: close\r\n{}Content-Length: {}\r\n\r\n{}", status,
                     header.empty() ? "" : header + "\r\n", body.size(), body);
}

/// Listens on loopback and gives each connection the next reply. After the last, it never answers.
class CannedServer {
 public:
  explicit CannedServer(std::vector<std::string> replies, const std::string& host = "127.0.0.1") {
    sockaddr_in address{.sin_family = AF_INET};
    ::inet_pton(AF_INET, host.c_str(), &address.sin_addr);
    auto* const any = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (::bind(listener_.get(), any, size) != 0 || ::listen(listener_.get(), 8) != 0 ||
        ::getsockname(listener_.get(), any, &size) != 0) {
      throw system_failure("listen on " + host);
    }
    url_ = fmt::format("http://{}:{}/", host, ntohs(address.sin_port));
    requests_ = std::async(std::launch::async, &CannedServer::serve, this, std::move(replies));
  }
  ~CannedServer() { ::shutdown(listener_.get(), SHUT_RDWR); }

  [[nodiscard]] const std::string& url() const { return url_; }

  /// Stops listening, and gives the requests that were answered.
  std::vector<std::string> stop() {
    ::shutdown(listener_.get(), SHUT_RDWR);
    return requests_.get();
  }

 private:
  [[nodiscard]] std::vector<std::string> serve(const std::vector<std::string>& replies) const {
    std::vector<std::string> requests;
    for (const std::string& reply : replies) {
      const FileDescriptor connection{::accept(listener_.get(), nullptr, nullptr)};
      if (!connection) break;
      // Until the client hangs up, so that a body that comes after the reply is not missed.
      std::string& request = requests.emplace_back();
      std::array<char, 4096> buffer;
      ssize_t size = 0;
      while ((size = ::read(connection.get(), buffer.data(), buffer.size())) > 0) {
        if (request.empty()) ::send(connection.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
        request.append(buffer.data(), static_cast<std::size_t>(size));
      }
    }
    return requests;
  }

  FileDescriptor listener_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::string url_;
  std::future<std::vector<std::string>> requests_;
};

}  // namespace tutti
