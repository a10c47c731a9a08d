#include "api/http/server.hpp"

#include <array>
#include <cerrno>
#include <list>
#include <optional>
#include <thread>
#include <utility>

#include <sys/socket.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/format.h>

#include "api/http/errors.hpp"
#include "api/http/growing_pool.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace tutti::http {
namespace {

namespace asio = boost::asio;
namespace wire = boost::beast::http;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using boost::system::error_code;
using Parser = wire::request_parser<wire::string_body>;
using namespace std::chrono_literals;

constexpr std::size_t read_size = std::size_t{64} << 10;

Request head_of(const Parser& parser) {
  const auto& message = parser.get();
  Request request{std::string{message.method_string()}, std::string{message.target()}};
  for (const auto& field : message) {
    std::string& value = request.headers[ascii_lower(field.name_string())];
    if (!value.empty()) value += ", ";
    value += field.value();
  }
  return request;
}

/// The answer to a request that could not be read; nothing if the connection itself has failed.
std::optional<Response> refusal_for(const error_code& error, const Limits& limits) {
  if (error == wire::error::header_limit) {
    return error_response(
        431, "request_too_large_error",
        fmt::format("the request's headers are over the limit of {} bytes", limits.header_size));
  }
  if (error == wire::error::body_limit) return error_response(body_too_large(limits.body_size));
  const bool is_protocol = error.category() == make_error_code(wire::error::bad_method).category();
  if (!is_protocol || error == wire::error::end_of_stream) return std::nullopt;
  return error_response(invalid("malformed HTTP request: " + error.message()));
}

struct Connection {
  explicit Connection(tcp::socket accepted, std::size_t header_size)
      : socket{std::move(accepted)},
        watchdog{socket.get_executor()},
        buffer{header_size + read_size} {}

  /// Fails whatever is being read or written, which ends the connection's coroutine.
  void close() {
    error_code ignored;
    socket.close(ignored);
  }

  tcp::socket socket;
  asio::steady_timer watchdog;
  boost::beast::flat_buffer buffer;
  /// Since when the peer has owed us a request; nothing while we are serving one.
  std::optional<std::chrono::steady_clock::time_point> idle_since;
  bool in_handler = false;
};

using ConnectionPointer = std::shared_ptr<Connection>;

void close_after(const ConnectionPointer& connection, Duration patience) {
  connection->watchdog.expires_after(patience);
  connection->watchdog.async_wait([weak = std::weak_ptr{connection}](const error_code& error) {
    const ConnectionPointer late = weak.lock();
    // The deadline may have moved after this call was queued.
    if (!error && late && late->watchdog.expiry() <= std::chrono::steady_clock::now()) {
      late->close();
    }
  });
}

}  // namespace

/// All but the pool's jobs runs on the one I/O thread.
class Server::Implementation {
 public:
  Implementation(const std::string& host, std::uint16_t port, Handler handler, Gate gate,
                 const Limits& limits)
      : handler_{std::move(handler)}, gate_{std::move(gate)}, limits_{limits} {
    try {
      listen(tcp::resolver{io_}.resolve(host, std::to_string(port)).begin()->endpoint());
    } catch (const boost::system::system_error& error) {
      throw unavailable(
          fmt::format("cannot listen on {}:{}: {}", host, port, error.code().message()));
    }
    spawn(accept_all());
    thread_ = std::jthread{[this] { io_.run(); }};
  }

  ~Implementation() {
    asio::post(io_, [this] {
      acceptor_.close();
      for (const ConnectionPointer& connection : connections_) {
        if (!connection->in_handler) connection->close();
      }
    });
  }

  [[nodiscard]] std::uint16_t port() const { return port_; }

 private:
  // Asio's own sockets would be inherited by the programs that operations start, and one that
  // outlived us would keep the port. Hence socket() and accept4().
  void listen(const tcp::endpoint& endpoint) {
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

  void spawn(awaitable<void> coroutine) {
    asio::co_spawn(io_, std::move(coroutine), [](const std::exception_ptr& failure) {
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
      co_await acceptor_.async_wait(tcp::acceptor::wait_read, use_awaitable);
      const int descriptor = ::accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC);
      if (descriptor >= 0) {
        spawn(serve(descriptor));
      } else if (errno != EAGAIN && errno != ECONNABORTED) {
        pause.expires_after(100ms);  // out of descriptors or memory
        co_await pause.async_wait(use_awaitable);
      }
    }
  }

  bool make_room() {
    if (connections_.size() < limits_.connections) return true;
    Connection* idlest = nullptr;
    for (const ConnectionPointer& connection : connections_) {
      if (!connection->idle_since || !connection->socket.is_open()) continue;
      if (idlest == nullptr || connection->idle_since < idlest->idle_since) {
        idlest = connection.get();
      }
    }
    if (idlest != nullptr) idlest->close();
    return idlest != nullptr;
  }

  awaitable<void> serve(int descriptor) {
    const auto connection =
        std::make_shared<Connection>(tcp::socket{io_, protocol_, descriptor}, limits_.header_size);
    connection->socket.set_option(tcp::no_delay{true});
    if (!make_room()) {
      Response busy = error_response(
          unavailable(fmt::format("all {} connections are busy; try again", limits_.connections)));
      co_await refuse(connection, std::move(busy));
      co_return;
    }
    const auto place = connections_.insert(connections_.end(), connection);
    const std::shared_ptr<void> leave{nullptr, [this, place](void*) { connections_.erase(place); }};
    bool again = acceptor_.is_open();
    while (again) again = co_await exchange(connection);
  }

  /// Reads one request and answers it. False if the connection has no further use.
  awaitable<bool> exchange(const ConnectionPointer& connection) {
    Parser parser;
    parser.header_limit(static_cast<std::uint32_t>(limits_.header_size));
    parser.body_limit(limits_.body_size);
    Request request;
    std::optional<Response> refusal = co_await receive(connection, parser, request);
    if (refusal) {
      co_await refuse(connection, std::move(*refusal));
      co_return false;
    }
    Response response;
    const std::function<void()> handle = [&] {
      response = guarded([&] { return handler_(request); });
    };
    co_await in_pool(*connection, handle);
    const bool keep_alive = parser.keep_alive() && acceptor_.is_open();
    co_await send(connection, std::move(response), keep_alive, request.method == "HEAD");
    co_return keep_alive&& acceptor_.is_open();
  }

  /// Fills in `request`, or says why not.
  awaitable<std::optional<Response>> receive(const ConnectionPointer& connection, Parser& parser,
                                             Request& request) {
    connection->idle_since = std::chrono::steady_clock::now();
    close_after(connection, limits_.idle_time);
    try {
      while (!parser.is_header_done()) co_await read_some(*connection, parser);
      request = head_of(parser);
      if (request.headers.contains("transfer-encoding") && !parser.chunked()) {
        throw invalid("the only Transfer-Encoding that is supported is 'chunked'");
      }
      const bool gated =
          parser.chunked() || parser.content_length().value_or(0) > limits_.ungated_body_size;
      if (gated) {
        const std::function<void()> ask = [&] { gate_(request); };
        co_await in_pool(*connection, ask);
        connection->buffer.reserve(read_size);
      }
      if (!parser.is_done() && ascii_lower(request.headers.get("expect")) == "100-continue") {
        Response go_on{100};
        co_await send(connection, std::move(go_on), true, false);
      }
      while (!parser.is_done()) {
        // Only those who were let in may take their time.
        if (gated) close_after(connection, patience());
        co_await read_some(*connection, parser);
      }
    } catch (const boost::system::system_error& error) {
      if (auto refusal = refusal_for(error.code(), limits_)) co_return refusal;
      throw;
    } catch (const Error& error) {
      co_return error_response(error);
    }
    request.body = std::move(parser.get().body());
    co_return std::nullopt;
  }

  static awaitable<std::size_t> read_some(Connection& connection, Parser& parser) {
    return wire::async_read_some(connection.socket, connection.buffer, parser, use_awaitable);
  }

  awaitable<void> in_pool(Connection& connection, const std::function<void()>& job) {
    connection.idle_since.reset();
    connection.in_handler = true;
    connection.watchdog.expires_at(asio::steady_timer::time_point::max());
    std::exception_ptr failure;
    pool_.run([&] {
      try {
        job();
      } catch (...) {
        failure = std::current_exception();
      }
      asio::post(io_, [&connection] { connection.watchdog.cancel(); });
    });
    error_code woken;
    co_await connection.watchdog.async_wait(asio::redirect_error(use_awaitable, woken));
    connection.in_handler = false;
    if (failure) std::rethrow_exception(failure);
  }

  awaitable<void> send(const ConnectionPointer& connection, Response response, bool keep_alive,
                       bool head_only) {
    wire::response<wire::string_body> message;
    message.result(static_cast<unsigned>(response.status));
    for (const auto& header : response.headers) message.set(header.first, header.second);
    if (response.status >= 200)
      message.set(wire::field::connection, keep_alive ? "keep-alive" : "close");
    if (response.status >= 200 && response.status != 204) {
      message.content_length(response.body.size());
      if (!head_only) message.body() = std::move(response.body);
    }
    wire::response_serializer<wire::string_body> serializer{message};
    while (!serializer.is_done()) {
      close_after(connection, patience());
      co_await wire::async_write_some(connection->socket, serializer, use_awaitable);
    }
  }

  /// Answers a request that was not read to its end. Closing at once would reset the connection,
  /// and the peer might never see the answer; so what it still sends is dropped, for a while.
  awaitable<void> refuse(const ConnectionPointer& connection, Response response) {
    co_await send(connection, std::move(response), false, false);
    connection->socket.shutdown(tcp::socket::shutdown_send);
    connection->idle_since = std::chrono::steady_clock::now();
    close_after(connection, 2s);
    std::array<char, 16384> dropped;
    error_code end;
    while (!end) {
      co_await connection->socket.async_read_some(asio::buffer(dropped),
                                                  asio::redirect_error(use_awaitable, end));
    }
  }

  /// A slow peer must not hold up the end of the server.
  [[nodiscard]] Duration patience() const { return acceptor_.is_open() ? limits_.idle_time : 1s; }

  Handler handler_;
  Gate gate_;
  Limits limits_;
  asio::io_context io_{1};
  tcp protocol_ = tcp::v4();
  tcp::acceptor acceptor_{io_};
  std::uint16_t port_ = 0;
  std::list<ConnectionPointer> connections_;
  GrowingPool pool_;
  std::jthread thread_;  ///< Last, so that it is joined first.
};

Server::Server(const std::string& host, std::uint16_t port, Handler handler, Gate gate,
               const Limits& limits)
    : implementation_{std::make_unique<Implementation>(host, port, std::move(handler),
                                                       std::move(gate), limits)} {}

Server::~Server() = default;

std::uint16_t Server::port() const {
  return implementation_->port();
}

}  // namespace tutti::http
