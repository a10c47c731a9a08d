#include "api/http/server.hpp"

#include <cerrno>
#include <list>
#include <optional>
#include <thread>
#include <utility>

#include <sys/socket.h>

#include <boost/asio/post.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <fmt/format.h>

#include "api/http/conversation.hpp"
#include "core/error.hpp"

namespace tutti::http {
namespace {

namespace asio = boost::asio;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using namespace std::chrono_literals;

}  // namespace

/// Accepts connections and keeps count of them. All but announce_news runs on the one I/O thread.
class Server::Implementation {
 public:
  Implementation(ServerOptions options, Handler handler, Gate gate)
      : state_{std::move(options), std::move(handler), std::move(gate)} {
    try {
      const std::string service = std::to_string(options_.port);
      listen(tcp::resolver{io_}.resolve(options_.host, service).begin()->endpoint());
    } catch (const boost::system::system_error& error) {
      throw unavailable(fmt::format("cannot listen on {}:{}: {}", options_.host, options_.port,
                                    error.code().message()));
    }
    state_.spawn(accept_all());
    thread_ = std::jthread{[this] { io_.run(); }};
  }

  ~Implementation() {
    asio::post(io_, [this] {
      acceptor_.close();
      state_.is_stopping = true;
      state_.patience = 1s;  // A slow peer must not hold up the end.
      for (Connection* connection : connections_) {
        if (!connection->in_handler) connection->close();
      }
    });
  }

  [[nodiscard]] std::uint16_t port() const { return port_; }

  void announce_news() {
    ++state_.news;
    if (meter_.streams == 0) return;
    asio::post(io_, [this] {
      for (Connection* connection : connections_) {
        if (connection->awaits_news) connection->wake();
      }
    });
  }

 private:
  // Asio's own sockets would be inherited by the programs that operations start, and one that
  // outlived us would keep the port. Hence socket() and accept4().
  void listen(const tcp::endpoint& endpoint) {
    if (!endpoint.address().is_loopback() && !options_.tls && !options_.allow_plain_http) {
      throw invalid(fmt::format(
          "{} is not a loopback address, so passwords would cross the network in the clear: give "
          "--tls-cert and --tls-key, or --allow-plain-http if a proxy in front speaks TLS",
          options_.host));
    }
    protocol_ = endpoint.protocol();
    const int descriptor = ::socket(protocol_.family(), SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0) throw system_failure("open a socket");
    acceptor_.assign(protocol_, descriptor);
    acceptor_.set_option(tcp::acceptor::reuse_address{true});
    acceptor_.bind(endpoint);
    acceptor_.listen();
    acceptor_.non_blocking(true);
    port_ = acceptor_.local_endpoint().port();
  }

  awaitable<void> accept_all() {
    asio::steady_timer pause{io_};
    while (true) {
      const int descriptor = ::accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC);
      if (descriptor >= 0) {
        state_.spawn(serve(descriptor));
      } else if (errno != EAGAIN && errno != ECONNABORTED) {
        pause.expires_after(100ms);  // out of descriptors or memory
        co_await pause.async_wait(use_awaitable);
      }
      co_await acceptor_.async_wait(tcp::acceptor::wait_read, use_awaitable);
    }
  }

  /// False if we are over the limit, and no connection is idle.
  bool make_room() {
    if (connections_.size() <= limits_.connections) return true;
    Connection* idlest = nullptr;
    for (Connection* connection : connections_) {
      if (!connection->idle_since || !connection->is_open()) continue;
      if (idlest == nullptr || connection->idle_since < idlest->idle_since) idlest = connection;
    }
    if (idlest != nullptr) idlest->close();
    return idlest != nullptr;
  }

  awaitable<void> serve(int descriptor) {
    const auto kept = std::make_shared<Connection>(tcp::socket{io_, protocol_, descriptor});
    Connection& connection = *kept;
    if (state_.is_stopping) co_return;
    const auto place = connections_.insert(connections_.end(), &connection);
    ++meter_.connections;
    const auto leave = finally([this, place] {
      (*place)->close();
      connections_.erase(place);
      --meter_.connections;
    });

    std::optional<Error> refusal;
    if (!make_room()) {
      refusal =
          unavailable(fmt::format("all {} connections are busy; try again", limits_.connections));
    }
    co_await converse(state_, connection, std::move(refusal));
  }

  ServerState state_;
  const ServerOptions& options_ = state_.options;
  const Limits& limits_ = options_.limits;
  Meter& meter_ = *options_.meter;
  asio::io_context& io_ = state_.io;
  tcp protocol_ = tcp::v4();
  tcp::acceptor acceptor_{io_};
  std::uint16_t port_ = 0;
  std::list<Connection*> connections_;
  std::jthread thread_;  ///< Last, so that it is joined first.
};

Server::Server(ServerOptions options, Handler handler, Gate gate)
    : implementation_{std::make_unique<Implementation>(std::move(options), std::move(handler),
                                                       std::move(gate))} {}

Server::~Server() = default;

std::uint16_t Server::port() const {
  return implementation_->port();
}

void Server::announce_news() {
  implementation_->announce_news();
}

}  // namespace tutti::http
