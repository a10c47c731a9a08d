#include "plugins/openstack/cloudify/downloads.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "plugins/common/http_client.hpp"
#include "plugins/common/urls.hpp"

namespace tutti::openstack {
namespace {

constexpr std::size_t max_image_size = std::size_t{1} << 40;

HttpReply fetch(cloud::Attempt& attempt, HttpCall call) {
  const cloud::Settings& settings = attempt.settings;
  if (settings.offline && !is_loopback_url(call.url)) {
    cloud::refuse(fmt::format("cannot fetch {} with --offline", printable_url(call.url)));
  }
  HttpClientOptions options;
  if (settings.fetch_policy) {
    options.may_connect = [&](const std::string& to) { return settings.fetch_policy->allows(to); };
  }
  call.follow_redirects = !settings.offline;
  call.stop = attempt.context.stop_token();
  HttpReply reply = HttpClient{options}.send(call);
  if (reply.status < 300) return reply;
  const std::string cause =
      fmt::format("{} {} answered {}", call.method, printable_url(call.url), reply.status);
  throw reply.status >= 500 || reply.status == 429 ? unavailable(cause) : invalid(cause);
}

}  // namespace

std::string download(cloud::Attempt& attempt, const std::string& url, std::size_t max_size) {
  return fetch(attempt, {.url = url, .max_size = max_size}).body;
}

void download_to_file(cloud::Attempt& attempt, const std::string& url, const Path& file) {
  fetch(attempt, {.url = url, .reply_file = file, .timeout = {}, .max_size = max_image_size});
}

void probe(cloud::Attempt& attempt, const std::string& url) {
  fetch(attempt, {.method = "HEAD", .url = url, .max_size = max_image_size});
}

}  // namespace tutti::openstack
