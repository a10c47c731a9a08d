#include "api/http/connection.hpp"

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace tutti::http {

namespace asio = boost::asio;
using asio::use_awaitable;
using asio::ip::tcp;
using boost::system::error_code;

namespace {

constexpr std::size_t least_read_size = std::size_t{4} << 10;
constexpr std::size_t most_read_size = std::size_t{64} << 10;

std::string address_of(const tcp::socket& socket) {
  const asio::ip::address address = socket.remote_endpoint().address();
  if (address.is_v4() || !address.to_v6().is_v4_mapped()) return address.to_string();
  return make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string();
}

/// Asio's context owns one reference.
asio::ssl::context share(const std::shared_ptr<SSL_CTX>& context) {
  SSL_CTX_up_ref(context.get());
  return asio::ssl::context{context.get()};
}

}  // namespace

struct Connection::Tls {
  Tls(tcp::socket& socket, const TlsIdentity& identity)
      : context{share(identity.context())}, stream{socket, context} {}

  asio::ssl::context context;
  asio::ssl::stream<tcp::socket&> stream;
};

Connection::Connection(tcp::socket socket)
    : socket_{std::move(socket)},
      peer_{address_of(socket_)},
      buffer_(least_read_size, '\0'),
      alarm_{socket_.get_executor()},
      watchdog_{socket_.get_executor(), Clock::time_point::max()} {
  socket_.set_option(tcp::no_delay{true});
}

Connection::~Connection() = default;

Connection::Task<bool> Connection::start_tls(const TlsIdentity& identity) {
  constexpr char handshake_record = 0x16;
  co_await socket_.async_receive(asio::buffer(buffer_, 1), tcp::socket::message_peek,
                                 use_awaitable);
  if (buffer_.front() != handshake_record) co_return false;
  tls_ = std::make_unique<Tls>(socket_, identity);
  co_await tls_->stream.async_handshake(asio::ssl::stream_base::server, use_awaitable);
  co_return true;
}

Connection::Task<> Connection::read() {
  std::size_t size = 0;
  if (tls_) {
    size = co_await tls_->stream.async_read_some(asio::buffer(buffer_), use_awaitable);
  } else {
    size = co_await socket_.async_read_some(asio::buffer(buffer_), use_awaitable);
  }
  received.append(buffer_, 0, size);
  if (size == buffer_.size()) buffer_.resize(most_read_size);
}

Connection::Task<> Connection::write(std::string_view bytes, const Duration& patience) {
  while (!bytes.empty()) {
    close_after(patience);
    const asio::const_buffer rest{bytes.data(), bytes.size()};
    if (tls_) {
      bytes.remove_prefix(co_await tls_->stream.async_write_some(rest, use_awaitable));
    } else {
      bytes.remove_prefix(co_await socket_.async_write_some(rest, use_awaitable));
    }
  }
  keep_open();
}

Connection::Task<> Connection::finish() {
  error_code ignored;
  if (tls_) {
    // As if the peer had said goodbye already, so that we do not wait for that.
    SSL_set_shutdown(tls_->stream.native_handle(), SSL_RECEIVED_SHUTDOWN);
    co_await tls_->stream.async_shutdown(asio::redirect_error(use_awaitable, ignored));
  }
  socket_.shutdown(tcp::socket::shutdown_send, ignored);
}

Connection::Task<> Connection::drain() {
  for (error_code end; !end;) {
    co_await socket_.async_read_some(asio::buffer(buffer_),
                                     asio::redirect_error(use_awaitable, end));
  }
  close();
}

Connection::Task<> Connection::sleep(Duration duration) {
  error_code woken;
  alarm_.expires_after(duration);
  co_await alarm_.async_wait(asio::redirect_error(use_awaitable, woken));
}

void Connection::close() {
  error_code ignored;
  socket_.close(ignored);
  alarm_.cancel();
  watchdog_.cancel();
}

void Connection::close_after(Duration patience) {
  deadline_ = Clock::now() + patience;
  // Setting a timer costs a system call, so it is left to find out that the deadline has moved on.
  if (deadline_ < watchdog_.expiry()) watch();
}

void Connection::watch() {
  watchdog_.expires_at(deadline_);
  watchdog_.async_wait([weak = weak_from_this()](const error_code& cancelled) {
    const std::shared_ptr<Connection> self = weak.lock();
    if (cancelled || !self || !self->is_open()) return;
    if (self->deadline_ <= Clock::now()) {
      self->close();
    } else {
      self->watch();
    }
  });
}

}  // namespace tutti::http
