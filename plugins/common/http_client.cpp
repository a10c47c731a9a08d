#include "plugins/common/http_client.hpp"

#include <array>
#include <cstdio>
#include <new>
#include <utility>

#include <netdb.h>
#include <sys/socket.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "core/version.hpp"
#include "plugins/common/libcurl.hpp"

namespace tutti {
namespace {

constexpr long connect_timeout_seconds = 30;
constexpr long max_redirects = 10;
constexpr std::size_t max_headers_size = std::size_t{256} << 10;

template <typename T>
T* allocated(T* pointer) {
  if (pointer == nullptr) throw std::bad_alloc{};
  return pointer;
}

/// A line break would let the text add to the request, and a NUL would cut it short.
void check_one_line(std::string_view text, std::string_view what) {
  if (text.find_first_of(std::string_view{"\r\n\0", 3}) != std::string_view::npos) {
    throw invalid(fmt::format("{} holds a line break or a NUL", what));
  }
}

Error::Kind kind_of(CURLcode code) {
  switch (code) {
    case CURLE_URL_MALFORMAT:
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_TOO_MANY_REDIRECTS:
    case CURLE_REMOTE_FILE_NOT_FOUND:
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_CERTPROBLEM:
      return Error::Kind::invalid;
    default:
      return Error::Kind::unavailable;
  }
}

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File open_if_named(const Path& path, const char* mode) {
  File file{path.empty() ? nullptr : std::fopen(path.c_str(), mode), std::fclose};
  if (!path.empty() && file == nullptr) throw system_failure("open " + path.string());
  return file;
}

/// One call, from its options to its reply. Connections belong to `multi`, and outlast it.
class Transfer {
 public:
  Transfer(CURLM* multi, const HttpClientOptions& options, const HttpCall& call)
      : multi_{multi}, options_{options}, call_{call} {
    set_request();
    set_headers();
    set_connection();
    set_certificates();
    set(CURLOPT_ERRORBUFFER, cause_.data());
    set(CURLOPT_WRITEFUNCTION, on_body);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_HEADERFUNCTION, on_header);
    set(CURLOPT_HEADERDATA, this);
    curl_.multi_add_handle(multi_, easy_.get());
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() { curl_.multi_remove_handle(multi_, easy_.get()); }

  HttpReply run() {
    if (const CURLcode code = wait(); code != CURLE_OK) explain(code);
    if (download_ && std::fflush(download_.get()) != 0) {
      throw system_failure("write " + call_.reply_file.string());
    }
    long status = 0;
    curl_.easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status);
    reply_.status = static_cast<int>(status);
    return std::move(reply_);
  }

 private:
  template <typename T>
  void set(CURLoption option, T value) {
    const CURLcode code = curl_.easy_setopt(easy_.get(), option, value);
    if (code != CURLE_OK) fail(Error::Kind::invalid, curl_.easy_strerror(code));
  }

  void set_request() {
    check_one_line(call_.url, "the URL");
    check_one_line(call_.method, "the method");
    set(CURLOPT_URL, call_.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https,ftp");
    set(CURLOPT_FOLLOWLOCATION, call_.follow_redirects ? 1L : 0L);
    set(CURLOPT_MAXREDIRS, max_redirects);
    const bool secure = ascii_lower(call_.url).starts_with("https:");
    set(CURLOPT_REDIR_PROTOCOLS_STR, secure ? "https" : "http,https");
    if (call_.method == "HEAD") {
      set(CURLOPT_NOBODY, 1L);
    } else if (!call_.body_file.empty()) {
      set_upload();
    } else if (call_.method != "GET" || !call_.body.empty()) {
      set(CURLOPT_CUSTOMREQUEST, call_.method.c_str());
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(call_.body.size()));
      set(CURLOPT_POSTFIELDS, call_.body.empty() ? "" : call_.body.data());
    }
    if (const auto& credentials = call_.credentials) {
      set(CURLOPT_HTTPAUTH, credentials->digest ? CURLAUTH_DIGEST : CURLAUTH_BASIC);
      set(CURLOPT_USERNAME, credentials->user.c_str());
      set(CURLOPT_PASSWORD, credentials->password.c_str());
    }
  }

  void set_upload() {
    set(CURLOPT_UPLOAD, 1L);
    set(CURLOPT_CUSTOMREQUEST, call_.method.c_str());
    set(CURLOPT_READDATA, upload_.get());
    set(CURLOPT_INFILESIZE_LARGE,
        static_cast<curl_off_t>(std::filesystem::file_size(call_.body_file)));
  }

  void set_headers() {
    const auto add = [this](const std::string& line) {
      curl_slist* list = allocated(curl_.slist_append(headers_.get(), line.c_str()));
      if (headers_ == nullptr) headers_.reset(list);
    };
    for (const auto& [name, value] : call_.headers) {
      const std::string line = value.empty() ? name + ";" : fmt::format("{}: {}", name, value);
      check_one_line(line, fmt::format("the header '{}'", name));
      add(line);
    }
    // These turn off what libcurl would add: a form's type, and a round trip before a large body.
    add("Content-Type:");
    add("Expect:");
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_USERAGENT, fmt::format("tutti/{}", version()).c_str());
  }

  void set_connection() {
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_CONNECTTIMEOUT, connect_timeout_seconds);
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(call_.timeout.count()));
    set(CURLOPT_OPENSOCKETFUNCTION, on_open_socket);
    set(CURLOPT_OPENSOCKETDATA, this);
    if (options_.may_connect) set(CURLOPT_PROXY, "");
    // A file cannot be sent twice without a way to rewind it.
    if (call_.at_most_once || !call_.body_file.empty()) set(CURLOPT_FRESH_CONNECT, 1L);
  }

  void set_certificates() {
    constexpr const char* none = nullptr;
    if (!options_.ca_certificates.empty() || !options_.ca_folder.empty()) {
      set(CURLOPT_CAINFO, none);
      set(CURLOPT_CAPATH, options_.ca_folder.empty() ? none : options_.ca_folder.c_str());
    }
    if (!options_.ca_certificates.empty()) set_blob(CURLOPT_CAINFO_BLOB, options_.ca_certificates);
    if (!options_.verify) {
      set(CURLOPT_SSL_VERIFYPEER, 0L);
      set(CURLOPT_SSL_VERIFYHOST, 0L);
    }
    if (const std::string& certificate = options_.client_certificate; !certificate.empty()) {
      set_blob(CURLOPT_SSLCERT_BLOB, certificate);
      set(CURLOPT_SSLCERTTYPE, contains(certificate, "-----BEGIN") ? "PEM" : "P12");
      // Even an empty one, or OpenSSL would ask for it at the terminal.
      set(CURLOPT_KEYPASSWD, options_.client_key_password.c_str());
    }
  }

  void set_blob(CURLoption option, std::string bytes) {
    curl_blob blob{bytes.data(), bytes.size(), CURL_BLOB_COPY};
    set(option, &blob);
  }

  CURLcode wait() {
    const std::stop_callback wake{call_.stop, [this] { curl_.multi_wakeup(multi_); }};
    constexpr int longest_poll_ms = 1000;
    while (!call_.stop.stop_requested()) {
      int count = 0;
      if (curl_.multi_perform(multi_, &count) != CURLM_OK) return CURLE_FAILED_INIT;
      if (const CURLMsg* done = curl_.multi_info_read(multi_, &count)) return done->data.result;
      curl_.multi_poll(multi_, nullptr, 0, longest_poll_ms, nullptr);
    }
    fail(Error::Kind::unavailable, "the request was cancelled");
  }

  [[noreturn]] void explain(CURLcode code) const {
    if (!past_limit_.empty()) fail(Error::Kind::invalid, past_limit_);
    if (!refused_address_.empty() && code == CURLE_COULDNT_CONNECT) {
      fail(Error::Kind::forbidden,
           fmt::format("it leads to {}, a loopback, link-local or private address that the "
                       "settings do not allow",
                       refused_address_));
    }
    const bool unsent = code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_HOST ||
                        code == CURLE_COULDNT_RESOLVE_PROXY || code == CURLE_SSL_CONNECT_ERROR;
    fail(kind_of(code), cause_.front() != '\0' ? cause_.data() : curl_.easy_strerror(code),
         unsent ? not_connected : "");
  }

  [[noreturn]] void fail(Error::Kind kind, std::string_view cause,
                         std::string_view code = {}) const {
    throw Error{kind,
                to_printable_utf8(
                    fmt::format("cannot {} {}: {}", call_.method, printable_url(call_.url), cause)),
                std::string{code}};
  }

  // To libcurl, a count other than the one it gave means "give up".

  static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, Transfer* self) {
    if (size > self->call_.max_size - self->body_size_) {
      self->past_limit_ =
          fmt::format("the reply is larger than the limit of {} bytes", self->call_.max_size);
      return 0;
    }
    self->body_size_ += size;
    if (self->download_) return std::fwrite(data, 1, size, self->download_.get());
    self->reply_.body.append(data, size);
    return size;
  }

  static std::size_t on_header(char* data, std::size_t /*one*/, std::size_t size, Transfer* self) {
    if ((self->headers_size_ += size) > max_headers_size) {
      self->past_limit_ =
          fmt::format("the headers are larger than the limit of {} bytes", max_headers_size);
      return 0;
    }
    const std::string_view line{data, size};
    if (line.starts_with("HTTP/")) {
      self->reply_.headers = {};  // Those before were a redirect's.
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      std::string& value = self->reply_.headers[ascii_lower(line.substr(0, colon))];
      value.append(value.empty() ? "" : ", ").append(trim(line.substr(colon + 1)));
    }
    return size;
  }

  /// Here the name has been resolved for the last time, so it cannot be checked as one address and
  /// then used as another.
  static curl_socket_t on_open_socket(Transfer* self, curlsocktype /*purpose*/, curl_sockaddr* to) {
    if (self->options_.may_connect) {
      std::array<char, NI_MAXHOST> address{};
      ::getnameinfo(&to->addr, to->addrlen, address.data(), address.size(), nullptr, 0,
                    NI_NUMERICHOST);
      if (!self->options_.may_connect(address.data())) {
        self->refused_address_ = address.data();
        return CURL_SOCKET_BAD;
      }
      self->refused_address_.clear();
    }
    return ::socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
  }

  const Libcurl& curl_ = libcurl();
  CURLM* multi_;
  const HttpClientOptions& options_;
  const HttpCall& call_;

  HttpReply reply_;
  std::size_t headers_size_ = 0;
  std::size_t body_size_ = 0;
  std::string past_limit_;
  std::string refused_address_;
  std::array<char, CURL_ERROR_SIZE> cause_{};

  File upload_ = open_if_named(call_.body_file, "rbe");
  File download_ = open_if_named(call_.reply_file, "wbe");
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_.slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> easy_{allocated(curl_.easy_init()), curl_.easy_cleanup};
};

}  // namespace

struct HttpClient::Session {
  HttpClientOptions options;
  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> multi{allocated(libcurl().multi_init()),
                                                      libcurl().multi_cleanup};
};

HttpClient::HttpClient(HttpClientOptions options) : session_{std::make_unique<Session>()} {
  session_->options = std::move(options);
}

HttpClient::HttpClient(HttpClient&& other) noexcept = default;
HttpClient& HttpClient::operator=(HttpClient&& other) noexcept = default;
HttpClient::~HttpClient() = default;

HttpReply HttpClient::send(const HttpCall& call) {
  return Transfer{session_->multi.get(), session_->options, call}.run();
}

}  // namespace tutti
