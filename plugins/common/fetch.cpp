#include "plugins/common/fetch.hpp"

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "plugins/common/http_client.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days longest_kept{30};

std::string download(const std::string& url, const FetchOptions& options) {
  const std::string shown = to_printable_utf8(printable_url(url));
  if (!contains({"http", "https", "ftp"}, ascii_lower(url.substr(0, url.find("://"))))) {
    throw invalid(fmt::format("'{}' is not an http, https or ftp URL", shown));
  }
  HttpClientOptions client{.ca_certificates = options.ca_certificates};
  if (options.policy) {
    client.may_connect = [&](const std::string& address) {
      return options.policy->allows(address);
    };
  }
  HttpReply reply = HttpClient{client}.send({.url = url,
                                             .timeout = options.timeout,
                                             .max_size = options.max_size,
                                             .follow_redirects = true,
                                             .stop = options.stop});
  if (reply.status / 100 == 2) return std::move(reply.body);
  const bool may_pass = reply.status >= 500 || reply.status == 408 || reply.status == 429;
  throw Error{may_pass ? Error::Kind::unavailable : Error::Kind::invalid,
              fmt::format("cannot GET {}: the server answered {}", shown, reply.status)};
}

/// Nothing if there is no such file.
std::optional<fs::file_time_type::duration> age_of(const Path& file) {
  std::error_code missing;
  const auto written = fs::last_write_time(file, missing);
  if (missing) return std::nullopt;
  return fs::file_time_type::clock::now() - written;
}

/// A cache that cannot be written costs time, and is no reason to fail.
void keep(const Path& copy, std::string_view content) {
  try {
    make_private_folder(copy.parent_path());
    write_private_file_durably(copy, content);
    for (const fs::directory_entry& other : fs::directory_iterator{copy.parent_path()}) {
      if (other.path().extension() == ".fetched" && age_of(other) > longest_kept) fs::remove(other);
    }
  } catch (const std::runtime_error& error) {
    log(LogLevel::info, fmt::format("a download was not cached: {}", error.what()));
  }
}

}  // namespace

std::string fetch_url(const std::string& url, const FetchOptions& options) {
  if (options.cache.empty()) return download(url, options);

  // What was fetched with no policy must not be served to a caller that has one.
  const Path copy =
      options.cache / (sha256_hex((options.policy ? "vetted " : "any ") + url) + ".fetched");
  const auto age = age_of(copy);
  if (age && std::chrono::abs(*age) < options.max_age) return read_file(copy, options.max_size);
  try {
    std::string content = download(url, options);
    keep(copy, content);
    return content;
  } catch (const Error& error) {
    if (!age || error.kind() != Error::Kind::unavailable || options.stop.stop_requested()) throw;
    log(LogLevel::warning, fmt::format("{}; using the copy fetched earlier", error.what()));
    return read_file(copy, options.max_size);
  }
}

}  // namespace tutti
