#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/ordered_map.hpp"
#include "core/time.hpp"

namespace tutti {

struct HttpCall {
  std::string method = "GET";
  std::string url;
  OrderedMap<std::string> headers;
  std::string_view body;  ///< Must outlive send().

  Duration timeout = std::chrono::minutes{5};   ///< For the whole call. Zero means none.
  std::size_t max_size = std::size_t{1} << 30;  ///< Of the reply's body.
  bool follow_redirects = false;                ///< Never from https to http.
  std::stop_token stop;
};

struct HttpReply {
  int status = 0;
  OrderedMap<std::string> headers;  ///< Names in lower case.
  std::string body;
};

struct HttpClientOptions {
  /// Certificates in PEM form, trusted in place of the system's.
  std::string ca_certificates;

  /// Asked before each connection, those of redirects too, with the IP address as text. A client
  /// that has it uses no proxy, which would hide the address.
  std::function<bool(const std::string& address)> may_connect;
};

/// Keeps its connections open between calls. For one thread at a time.
class HttpClient {
 public:
  explicit HttpClient(HttpClientOptions options = {});
  HttpClient(HttpClient&& other) noexcept;
  HttpClient& operator=(HttpClient&& other) noexcept;
  ~HttpClient();

  /// Any status is a reply. Throws Error when there is none: `invalid` for a bad URL, header or
  /// certificate or a reply past `max_size`, `forbidden` for a refused address, `unavailable` for
  /// the rest.
  [[nodiscard]] HttpReply send(const HttpCall& call);

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

/// `text` as one segment of a path, or as a name or value in a query.
[[nodiscard]] std::string url_encode(std::string_view text);

/// `url` without its user name, password and query, which may hold secrets.
[[nodiscard]] std::string printable_url(std::string_view url);

}  // namespace tutti
