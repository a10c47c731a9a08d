#include "api/http/conversation.hpp"

#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <fmt/format.h>

#include "api/http/errors.hpp"
#include "api/http/wire.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace tutti::http {
namespace {

namespace asio = boost::asio;
using asio::awaitable;
using Clock = Connection::Clock;
using namespace std::chrono_literals;

/// A busy store costs each stream no more than one request in this time.
constexpr Duration between_pieces = 40ms;

/// `_wait` makes a long poll of a read.
bool is_plain_read(const Request& request) {
  return (request.method == "GET" || request.method == "HEAD") &&
         !contains(request.target, "?_wait=") && !contains(request.target, "&_wait=");
}

class Conversation {
 public:
  Conversation(ServerState& server, Connection& connection)
      : server_{server}, connection_{connection} {}

  awaitable<void> run(std::optional<Error> refusal) {
    if (server_.options.tls) {
      expect_request();
      const bool is_secure = co_await connection_.start_tls(*server_.options.tls);
      if (!is_secure) refusal = invalid("this port speaks HTTPS, not plain HTTP");
    }
    if (refusal) {
      const Request unread;
      co_await refuse(unread, *refusal);
      co_return;
    }
    for (bool again = true; again;) again = co_await exchange();
  }

 private:
  void expect_request() const {
    connection_.idle_since = Clock::now();
    connection_.close_after(server_.patience);
  }

  /// Reads one request and answers it. False if the connection has no further use.
  awaitable<bool> exchange() {
    RequestReader reader{limits_, server_.options.spool_folder};
    Request& request = reader.request();
    request.peer = connection_.peer();
    request.secure = connection_.is_secure();
    std::optional<Error> refusal;
    try {
      co_await receive(reader);
    } catch (const Error& error) {
      refusal = error;
    }
    if (refusal) {
      co_await refuse(request, *refusal);
      co_return false;
    }

    const Clock::time_point start = Clock::now();
    Response response = co_await handle(request);
    const std::size_t most_streams = std::min(limits_.streams, limits_.connections / 2);
    if (response.sequel && meter_.streams >= most_streams) {
      response = error_response(
          unavailable(fmt::format("all {} streams are taken; try again", most_streams)));
    }
    const bool keep_alive = reader.keeps_alive() && !server_.is_stopping && !response.sequel;
    if (response.sequel && reader.understands_chunks()) {
      response.headers.set("transfer-encoding", "chunked");
    }
    std::string bytes = head_for(request, response, keep_alive, start);
    if (request.method != "HEAD" && response.sequel) {
      co_await stream(reader, std::move(bytes), std::move(response));
      co_return false;
    }
    if (request.method != "HEAD") bytes += std::exchange(response.body, {});
    co_await connection_.write(bytes, server_.patience);
    if (keep_alive) co_return !server_.is_stopping;
    connection_.close_after(server_.patience);
    co_await connection_.finish();
    co_return false;
  }

  /// Throws Error for a request that is to be refused.
  awaitable<void> receive(RequestReader& reader) {
    expect_request();
    while (!reader.has_head()) {
      if (!reader.take(connection_.received)) co_await connection_.read();
    }
    if (reader.is_done()) co_return;

    const bool gated = reader.body_size().value_or(SIZE_MAX) > limits_.ungated_body_size;
    if (gated) {
      const std::function<void()> ask = [&] { server_.gate(reader.request()); };
      co_await in_pool(reader.request(), ask);
    }
    if (ascii_lower(reader.request().headers.get("expect")) == "100-continue") {
      const std::string go_on = response_head({100});
      co_await connection_.write(go_on, server_.patience);
      connection_.close_after(server_.patience);
    }
    while (!reader.is_done()) {
      if (reader.take(connection_.received)) continue;
      // Only those who were let in may take their time.
      if (gated) connection_.close_after(server_.patience);
      co_await connection_.read();
    }
  }

  awaitable<Response> handle(const Request& request) {
    std::optional<Response> response = server_.options.cors.preflight(request);
    const std::function<void()> job = [&] {
      response = guarded([&] { return server_.handler(request); });
    };
    if (!response) co_await in_pool(request, job);
    co_return std::move(*response);
  }

  awaitable<void> in_pool(const Request& request, const std::function<void()>& job) {
    connection_.idle_since.reset();
    connection_.keep_open();
    connection_.in_handler = true;
    std::exception_ptr failure;
    bool is_done = false;
    GrowingPool& pool = is_plain_read(request) ? server_.plain_reads : server_.others;
    pool.run([&] {
      try {
        job();
      } catch (...) {
        failure = std::current_exception();
      }
      asio::post(server_.io, [&] {
        is_done = true;
        connection_.wake();
      });
    });
    while (!is_done) co_await connection_.sleep(24h);
    connection_.in_handler = false;
    if (failure) std::rethrow_exception(failure);
  }

  std::string head_for(const Request& request, Response& response, bool keep_alive,
                       Clock::time_point start) {
    meter_.count(request.method, response.status, Clock::now() - start);
    server_.options.cors.add_headers(request, response);
    response.headers.set("x-content-type-options", "nosniff");
    response.headers.set("connection", keep_alive ? "keep-alive" : "close");
    return response_head(response);
  }

  /// The next piece is made only when the peer has taken the last, so nothing piles up for one that
  /// is slow.
  awaitable<void> stream(RequestReader& reader, std::string bytes, Response piece) {
    ++meter_.streams;
    const auto leave = finally([this] { --meter_.streams; });
    server_.spawn(connection_.drain(), connection_.shared_from_this());
    std::optional<std::uint64_t> seen;  // The news that the last piece has covered.
    Clock::time_point next_heartbeat;
    while (piece.sequel) {
      const Sequel sequel = *piece.sequel;
      if (piece.body.empty() && Clock::now() >= next_heartbeat) {
        piece.body = fmt::format("id: {}\n\n", sequel.last_event_id);
      }
      if (!piece.body.empty()) {
        bytes += reader.understands_chunks() ? as_chunk(piece.body) : piece.body;
        co_await connection_.write(bytes, server_.patience);
        bytes.clear();
        next_heartbeat = Clock::now() + limits_.heartbeat;
      }
      if (!sequel.is_ready) co_await wait_for_news(seen, next_heartbeat);
      if (!connection_.is_open() || server_.is_stopping) co_return;
      seen = server_.news;
      reader.request().headers.set("last-event-id", sequel.last_event_id);
      piece = co_await handle(reader.request());
    }
    if (reader.understands_chunks()) bytes = as_chunk("");
    co_await connection_.write(bytes, server_.patience);
    connection_.close_after(server_.patience);
    co_await connection_.finish();
  }

  awaitable<void> wait_for_news(std::optional<std::uint64_t> seen, Clock::time_point latest) {
    if (connection_.is_open()) co_await connection_.sleep(between_pieces);
    if (seen != server_.news.load() || !connection_.is_open()) co_return;
    connection_.awaits_news = true;
    co_await connection_.sleep(std::chrono::ceil<Duration>(latest - Clock::now()));
    connection_.awaits_news = false;
  }

  /// Answers a request that was not read to its end. Closing at once would reset the connection,
  /// and the peer might never see the answer; so what it still sends is dropped, for a while.
  awaitable<void> refuse(const Request& request, const Error& error) {
    Response response = error_response(error);
    std::string bytes = head_for(request, response, false, Clock::now());
    bytes += response.body;
    co_await connection_.write(bytes, server_.patience);
    connection_.idle_since = Clock::now();
    connection_.close_after(2s);
    co_await connection_.finish();
    co_await connection_.drain();
  }

  ServerState& server_;
  Connection& connection_;
  const Limits& limits_ = server_.options.limits;
  Meter& meter_ = *server_.options.meter;
};

}  // namespace

void ServerState::spawn(awaitable<void> coroutine, const std::shared_ptr<void>& kept) {
  asio::co_spawn(io, std::move(coroutine), [kept](const std::exception_ptr& failure) {
    try {
      if (failure) std::rethrow_exception(failure);
    } catch (const std::exception& error) {
      log(LogLevel::debug, fmt::format("a connection ended: {}", error.what()));
    }
  });
}

awaitable<void> converse(ServerState& server, Connection& connection,
                         std::optional<Error> refusal) {
  Conversation conversation{server, connection};
  co_await conversation.run(std::move(refusal));
}

}  // namespace tutti::http
