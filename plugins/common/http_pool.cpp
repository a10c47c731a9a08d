#include "plugins/common/http_pool.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "core/digest.hpp"

namespace tutti {
namespace {

constexpr std::size_t max_idle_clients = 32;

std::string identity_of(const HttpClientOptions& options) {
  return fmt::format("{} {} {} {} {}", options.verify, sha256_hex(options.ca_certificates),
                     sha256_hex(options.client_certificate),
                     sha256_hex(options.client_key_password), options.ca_folder.string());
}

}  // namespace

HttpReply HttpPool::send(const HttpClientOptions& options, const HttpCall& call) {
  if (options.may_connect) throw std::logic_error{"a pooled client cannot have an address policy"};
  Idle lent = take(options);
  HttpReply reply = lent.client.send(call);
  put_back(std::move(lent));
  return reply;
}

HttpPool::Idle HttpPool::take(const HttpClientOptions& options) {
  std::string identity = identity_of(options);
  const std::scoped_lock lock{mutex_};
  const auto found = std::ranges::find(idle_, identity, &Idle::identity);
  if (found == idle_.end()) return {std::move(identity), HttpClient{options}};
  Idle taken = std::move(*found);
  idle_.erase(found);
  return taken;
}

void HttpPool::put_back(Idle idle) {
  const std::scoped_lock lock{mutex_};
  idle_.push_front(std::move(idle));
  if (idle_.size() > max_idle_clients) idle_.pop_back();
}

HttpPool& shared_http_pool() {
  // Never destroyed: OpenSSL's own exit handler may have run by then.
  static auto* const pool = new HttpPool;
  return *pool;
}

}  // namespace tutti
