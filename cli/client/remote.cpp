#include "cli/client/remote.hpp"

#include <memory>

#include "cli/environment.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "plugins/common/encoding.hpp"
#include "plugins/common/http_client.hpp"

namespace tutti::cli {
namespace {

http::Headers with_credentials(http::Headers headers) {
  if (const std::string token = environment("TUTTI_TOKEN"); !token.empty()) {
    headers.set("authentication-token", std::string{trim(token)});
  } else if (const std::string password = environment("TUTTI_PASSWORD"); !password.empty()) {
    const std::string user = environment("TUTTI_USERNAME");
    headers.set("authorization",
                "Basic " + to_base64((user.empty() ? "admin" : user) + ":" + password));
  }
  return headers;
}

/// Takes what people paste: no scheme, a final slash, or the API's prefix.
std::string origin_of(std::string_view url) {
  for (const std::string_view suffix : {"/", "/api/v3.1"}) {
    if (url.ends_with(suffix)) url.remove_suffix(suffix.size());
  }
  return (contains(url, "://") ? "" : "http://") + std::string{url};
}

}  // namespace

http::Handler remote_handler(const std::string& url, std::string ca_file) {
  if (ca_file.empty()) ca_file = environment("TUTTI_CA_FILE");
  const auto connection = std::make_shared<HttpClient>(
      HttpClientOptions{.ca_certificates = ca_file.empty() ? "" : read_file(ca_file)});
  return [connection, origin = origin_of(url)](const http::Request& request) {
    try {
      HttpReply reply = connection->send({.method = request.method,
                                          .url = origin + request.target,
                                          .headers = with_credentials(request.headers),
                                          .body = request.body});
      return http::Response{reply.status, std::move(reply.headers), std::move(reply.body)};
    } catch (const Error& error) {
      if (!contains(error.what(), "certificate problem")) throw;
      throw invalid(std::string{error.what()} + "; --ca-file names the certificates to trust");
    }
  };
}

}  // namespace tutti::cli
