#pragma once

#include <list>
#include <mutex>
#include <string>

#include "plugins/common/http_client.hpp"

namespace tutti {

/// Lends each call a client with the same certificates as an earlier one, and so its open
/// connections. Any thread may use it.
class HttpPool {
 public:
  /// As HttpClient::send. A function cannot be compared, so `options.may_connect` must be empty.
  [[nodiscard]] HttpReply send(const HttpClientOptions& options, const HttpCall& call);

 private:
  struct Idle {
    std::string identity;
    HttpClient client;
  };

  Idle take(const HttpClientOptions& options);
  void put_back(Idle idle);

  std::mutex mutex_;
  std::list<Idle> idle_;  ///< The most recently used first.
};

[[nodiscard]] HttpPool& shared_http_pool();

}  // namespace tutti
