#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "api/http/tls.hpp"
#include "core/time.hpp"

namespace tutti::http {

/// A peer's bytes, plain or under TLS. For the I/O thread alone. Reading and writing throw once the
/// connection has failed or is closed.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Clock = std::chrono::steady_clock;
  template <typename Result = void>
  using Task = boost::asio::awaitable<Result>;

  explicit Connection(boost::asio::ip::tcp::socket socket);
  ~Connection();

  /// False if the peer does not begin with a handshake.
  Task<bool> start_tls(const TlsIdentity& identity);

  /// Adds to `received`.
  Task<> read();
  /// Gives up when the peer has taken nothing for as long as `patience`, which may change
  /// meanwhile.
  Task<> write(std::string_view bytes, const Duration& patience);
  /// Says that we have no more to send.
  Task<> finish();
  /// Drops what the peer sends until it closes, and then closes too.
  Task<> drain();

  /// Ends early at close() or wake().
  Task<> sleep(Duration duration);
  void wake() { alarm_.cancel(); }

  /// Fails whatever is being read or written.
  void close();
  void close_after(Duration patience);
  void keep_open() { deadline_ = Clock::time_point::max(); }

  [[nodiscard]] bool is_open() const { return socket_.is_open(); }
  [[nodiscard]] bool is_secure() const { return tls_ != nullptr; }
  [[nodiscard]] const std::string& peer() const { return peer_; }

  std::string received;  ///< What has been read and not yet used.

  // The server's notes.
  /// Since when the peer has owed us a request; nothing while we are serving one.
  std::optional<Clock::time_point> idle_since;
  bool in_handler = false;
  bool awaits_news = false;

 private:
  struct Tls;

  void watch();

  boost::asio::ip::tcp::socket socket_;
  std::unique_ptr<Tls> tls_;
  std::string peer_;
  std::string buffer_;
  boost::asio::steady_timer alarm_;
  boost::asio::steady_timer watchdog_;
  Clock::time_point deadline_ = Clock::time_point::max();
};

}  // namespace tutti::http
