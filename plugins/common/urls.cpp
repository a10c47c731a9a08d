#include "plugins/common/urls.hpp"

#include <memory>

#include <arpa/inet.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/common/libcurl.hpp"

namespace tutti {
namespace {

class Url {
 public:
  explicit Url(const std::string& text) { follow(text); }

  void follow(const std::string& reference) {
    if (curl_.url_set(url_.get(), CURLUPART_URL, reference.c_str(), 0) != CURLUE_OK) {
      throw invalid(fmt::format("'{}' is not a URL", printable_url(reference)));
    }
  }

  [[nodiscard]] std::string part(CURLUPart which, unsigned flags = 0) const {
    char* text = nullptr;
    curl_.url_get(url_.get(), which, &text, flags);
    const std::unique_ptr<char, void (*)(void*)> owned{text, curl_.free};
    return text == nullptr ? "" : text;
  }

 private:
  const Libcurl& curl_ = libcurl();
  std::unique_ptr<CURLU, void (*)(CURLU*)> url_{curl_.url(), curl_.url_cleanup};
};

}  // namespace

std::string url_encode(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                       c == '-' || c == '.' || c == '_' || c == '~';
    encoded += plain ? std::string{c} : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

std::string printable_url(std::string_view url) {
  std::string text{url.substr(0, url.find('?'))};
  const std::size_t slashes = text.find("://");
  const std::size_t host = slashes == std::string::npos ? 0 : slashes + 3;
  const std::size_t at = text.rfind('@', text.find('/', host));
  if (at != std::string::npos && at >= host) text.erase(host, at + 1 - host);
  return text;
}

std::string resolve_url(const std::string& base, const std::string& reference) {
  Url url{base};
  url.follow(reference);
  return url.part(CURLUPART_URL);
}

std::string url_origin(const std::string& url) {
  const Url parsed{url};
  return ascii_lower(fmt::format("{}://{}:{}", parsed.part(CURLUPART_SCHEME),
                                 parsed.part(CURLUPART_HOST),
                                 parsed.part(CURLUPART_PORT, CURLU_DEFAULT_PORT)));
}

bool is_loopback_url(const std::string& url) {
  const std::string host = ascii_lower(Url{url}.part(CURLUPART_HOST));
  in_addr address{};
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && ::inet_pton(AF_INET, host.c_str(), &address) == 1);
}

}  // namespace tutti
