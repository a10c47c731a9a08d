#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/files.hpp"
#include "core/ordered_map.hpp"
#include "core/time.hpp"
#include "plugins/common/urls.hpp"

namespace tutti {

struct HttpCall {
  std::string method = "GET";
  std::string url;
  OrderedMap<std::string> headers;
  std::string_view body;  ///< Must outlive send().
  Path body_file;         ///< Sent in place of `body`, piece by piece.

  Path reply_file;  ///< Receives the reply's body, which `max_size` still limits.

  /// libcurl sends a request again, unasked, when a connection that it reused closes without a
  /// reply. This rules that out, at the price of a new connection.
  bool at_most_once = false;

  /// A user name and a password for HTTP Basic, or for answering a Digest challenge.
  struct Credentials {
    std::string user;
    std::string password;
    bool digest = false;
  };
  std::optional<Credentials> credentials;

  Duration timeout = std::chrono::minutes{5};   ///< For the whole call. Zero means none.
  std::size_t max_size = std::size_t{1} << 30;  ///< Of the reply's body.
  bool follow_redirects = false;                ///< Never from https to http.
  std::stop_token stop;
};

struct HttpReply {
  int status = 0;
  OrderedMap<std::string> headers;  ///< Names in lower case; repeats are joined by ", ".
  std::string body;
};

struct HttpClientOptions {
  /// Certificates in PEM form, trusted in place of the system's.
  std::string ca_certificates;
  Path ca_folder;  ///< The same, as a folder with OpenSSL's hashed names.
  bool verify = true;

  /// PEM with the key and any chain, or PKCS#12.
  std::string client_certificate;
  std::string client_key_password;

  /// Asked before each connection, those of redirects too, with the IP address as text. A client
  /// that has it uses no proxy, which would hide the address.
  std::function<bool(const std::string& address)> may_connect;
};

inline constexpr std::string_view not_connected = "not_connected";

/// Keeps its connections open between calls. For one thread at a time.
class HttpClient {
 public:
  explicit HttpClient(HttpClientOptions options = {});
  HttpClient(HttpClient&& other) noexcept;
  HttpClient& operator=(HttpClient&& other) noexcept;
  ~HttpClient();

  /// Any status is a reply. Throws Error when there is none: `invalid` for a bad URL, header or
  /// certificate or a reply past `max_size`, `forbidden` for a refused address, `unavailable` for
  /// the rest, with the code `not_connected` if nothing can have been sent.
  [[nodiscard]] HttpReply send(const HttpCall& call);

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace tutti
