#include "api/http/server.hpp"

#include <atomic>
#include <cerrno>
#include <list>
#include <optional>
#include <thread>
#include <utility>

#include <sys/socket.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <fmt/format.h>

#include "api/http/connection.hpp"
#include "api/http/errors.hpp"
#include "api/http/growing_pool.hpp"
#include "api/http/wire.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace tutti::http {
namespace {

namespace asio = boost::asio;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using Clock = Connection::Clock;
using namespace std::chrono_literals;

/// A busy store costs each stream no more than one request in this time.
constexpr Duration between_pieces = 40ms;

/// Calls `action` when the result goes, however a coroutine ends.
std::shared_ptr<void> finally(const auto& action) {
  return {nullptr, [action](void*) { action(); }};
}

}  // namespace

/// All but the pool's jobs and announce_news runs on the one I/O thread.
class Server::Implementation {
 public:
  Implementation(ServerOptions options, Handler handler, Gate gate)
      : options_{std::move(options)}, handler_{std::move(handler)}, gate_{std::move(gate)} {
    try {
      const std::string service = std::to_string(options_.port);
      listen(tcp::resolver{io_}.resolve(options_.host, service).begin()->endpoint());
    } catch (const boost::system::system_error& error) {
      throw unavailable(fmt::format("cannot listen on {}:{}: {}", options_.host, options_.port,
                                    error.code().message()));
    }
    spawn(accept_all());
    thread_ = std::jthread{[this] { io_.run(); }};
  }

  ~Implementation() {
    asio::post(io_, [this] {
      acceptor_.close();
      patience_ = 1s;  // A slow peer must not hold up the end.
      for (Connection* connection : connections_) {
        if (!connection->in_handler) connection->close();
      }
    });
  }

  [[nodiscard]] std::uint16_t port() const { return port_; }

  void announce_news() {
    ++news_;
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

  /// `kept` lives for as long as the coroutine.
  void spawn(awaitable<void> coroutine, const std::shared_ptr<void>& kept = nullptr) {
    asio::co_spawn(io_, std::move(coroutine), [kept](const std::exception_ptr& failure) {
      try {
        if (failure) std::rethrow_exception(failure);
      } catch (const std::exception& error) {
        log(LogLevel::debug, fmt::format("a connection ended: {}", error.what()));
      }
    });
  }

  awaitable<void> accept_all() {
    asio::steady_timer pause{io_};
    while (true) {
      const int descriptor = ::accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC);
      if (descriptor >= 0) {
        spawn(serve(descriptor));
      } else if (errno != EAGAIN && errno != ECONNABORTED) {
        pause.expires_after(100ms);  // out of descriptors or memory
        co_await pause.async_wait(use_awaitable);
      }
      co_await acceptor_.async_wait(tcp::acceptor::wait_read, use_awaitable);
    }
  }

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
    if (!acceptor_.is_open()) co_return;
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
    if (options_.tls) {
      expect_request(connection);
      const bool is_secure = co_await connection.start_tls(*options_.tls);
      if (!is_secure) refusal = invalid("this port speaks HTTPS, not plain HTTP");
    }
    if (refusal) {
      const Request unread;
      co_await refuse(connection, unread, *refusal);
      co_return;
    }
    for (bool again = true; again;) again = co_await exchange(connection);
  }

  void expect_request(Connection& connection) const {
    connection.idle_since = Clock::now();
    connection.close_after(patience_);
  }

  /// Reads one request and answers it. False if the connection has no further use.
  awaitable<bool> exchange(Connection& connection) {
    RequestReader reader{limits_, options_.spool_folder};
    Request& request = reader.request();
    request.peer = connection.peer();
    request.secure = connection.is_secure();
    std::optional<Error> refusal;
    try {
      co_await receive(connection, reader);
    } catch (const Error& error) {
      refusal = error;
    }
    if (refusal) {
      co_await refuse(connection, request, *refusal);
      co_return false;
    }

    const Clock::time_point start = Clock::now();
    Response response = co_await handle(connection, request);
    if (response.sequel && meter_.streams >= limits_.connections / 2) {
      response = error_response(
          unavailable(fmt::format("all {} streams are taken; try again", limits_.connections / 2)));
    }
    const bool keep_alive = reader.keeps_alive() && acceptor_.is_open() && !response.sequel;
    if (response.sequel && reader.understands_chunks()) {
      response.headers.set("transfer-encoding", "chunked");
    }
    std::string bytes = head_for(request, response, keep_alive, start);
    if (request.method != "HEAD" && response.sequel) {
      co_await stream(connection, reader, std::move(bytes), std::move(response));
      co_return false;
    }
    if (request.method != "HEAD") bytes += std::exchange(response.body, {});
    co_await connection.write(bytes, patience_);
    if (keep_alive) co_return acceptor_.is_open();
    connection.close_after(patience_);
    co_await connection.finish();
    co_return false;
  }

  /// Throws Error for a request that is to be refused.
  awaitable<void> receive(Connection& connection, RequestReader& reader) {
    expect_request(connection);
    while (!reader.has_head()) {
      if (!reader.take(connection.received)) co_await connection.read();
    }
    if (reader.is_done()) co_return;

    const bool gated = reader.body_size().value_or(SIZE_MAX) > limits_.ungated_body_size;
    if (gated) {
      const std::function<void()> ask = [&] { gate_(reader.request()); };
      co_await in_pool(connection, ask);
    }
    if (ascii_lower(reader.request().headers.get("expect")) == "100-continue") {
      const std::string go_on = response_head({100});
      co_await connection.write(go_on, patience_);
      connection.close_after(patience_);
    }
    while (!reader.is_done()) {
      if (reader.take(connection.received)) continue;
      if (gated)
        connection.close_after(patience_);  // Only those who were let in may take their time.
      co_await connection.read();
    }
  }

  awaitable<Response> handle(Connection& connection, const Request& request) {
    std::optional<Response> response = options_.cors.preflight(request);
    const std::function<void()> job = [&] {
      response = guarded([&] { return handler_(request); });
    };
    if (!response) co_await in_pool(connection, job);
    co_return std::move(*response);
  }

  awaitable<void> in_pool(Connection& connection, const std::function<void()>& job) {
    connection.idle_since.reset();
    connection.keep_open();
    connection.in_handler = true;
    std::exception_ptr failure;
    bool is_done = false;
    pool_.run([&] {
      try {
        job();
      } catch (...) {
        failure = std::current_exception();
      }
      asio::post(io_, [&] {
        is_done = true;
        connection.wake();
      });
    });
    while (!is_done) co_await connection.sleep(24h);
    connection.in_handler = false;
    if (failure) std::rethrow_exception(failure);
  }

  std::string head_for(const Request& request, Response& response, bool keep_alive,
                       Clock::time_point start) {
    meter_.count(request.method, response.status, Clock::now() - start);
    options_.cors.add_headers(request, response);
    response.headers.set("x-content-type-options", "nosniff");
    response.headers.set("connection", keep_alive ? "keep-alive" : "close");
    return response_head(response);
  }

  /// The next piece is made only when the peer has taken the last, so nothing piles up for one that
  /// is slow.
  awaitable<void> stream(Connection& connection, RequestReader& reader, std::string bytes,
                         Response piece) {
    ++meter_.streams;
    const auto leave = finally([this] { --meter_.streams; });
    spawn(connection.drain(), connection.shared_from_this());
    std::optional<std::uint64_t> seen;  // The news that the last piece has covered.
    Clock::time_point next_heartbeat;
    while (piece.sequel) {
      const Sequel sequel = *piece.sequel;
      if (piece.body.empty() && Clock::now() >= next_heartbeat) {
        piece.body = fmt::format("id: {}\n\n", sequel.last_event_id);
      }
      if (!piece.body.empty()) {
        bytes += reader.understands_chunks() ? as_chunk(piece.body) : piece.body;
        co_await connection.write(bytes, patience_);
        bytes.clear();
        next_heartbeat = Clock::now() + limits_.heartbeat;
      }
      if (!sequel.is_ready) co_await wait_for_news(connection, seen, next_heartbeat);
      if (!connection.is_open() || !acceptor_.is_open()) co_return;
      seen = news_;
      reader.request().headers.set("last-event-id", sequel.last_event_id);
      piece = co_await handle(connection, reader.request());
    }
    if (reader.understands_chunks()) bytes = as_chunk("");
    co_await connection.write(bytes, patience_);
    connection.close_after(patience_);
    co_await connection.finish();
  }

  awaitable<void> wait_for_news(Connection& connection, std::optional<std::uint64_t> seen,
                                Clock::time_point latest) {
    if (connection.is_open()) co_await connection.sleep(between_pieces);
    if (seen != news_.load() || !connection.is_open()) co_return;
    connection.awaits_news = true;
    co_await connection.sleep(std::chrono::ceil<Duration>(latest - Clock::now()));
    connection.awaits_news = false;
  }

  /// Answers a request that was not read to its end. Closing at once would reset the connection,
  /// and the peer might never see the answer; so what it still sends is dropped, for a while.
  awaitable<void> refuse(Connection& connection, const Request& request, const Error& error) {
    Response response = error_response(error);
    std::string bytes = head_for(request, response, false, Clock::now());
    bytes += response.body;
    co_await connection.write(bytes, patience_);
    connection.idle_since = Clock::now();
    connection.close_after(2s);
    co_await connection.finish();
    co_await connection.drain();
  }

  const ServerOptions options_;
  const Limits& limits_ = options_.limits;
  Meter& meter_ = *options_.meter;
  Handler handler_;
  Gate gate_;
  Duration patience_ = limits_.idle_time;
  std::atomic<std::uint64_t> news_ = 0;
  asio::io_context io_{1};
  tcp protocol_ = tcp::v4();
  tcp::acceptor acceptor_{io_};
  std::uint16_t port_ = 0;
  std::list<Connection*> connections_;
  GrowingPool pool_;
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
