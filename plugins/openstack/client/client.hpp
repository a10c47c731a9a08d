#pragma once

#include <map>
#include <string>

#include "plugins/common/cloud/logins.hpp"
#include "plugins/openstack/client/catalogue.hpp"
#include "plugins/openstack/client/reply.hpp"

namespace tutti::openstack {

struct Request {
  Service service;
  std::string method;
  std::string path;  ///< After the service's version, already encoded: "/servers/detail".
  Value body;        ///< Sent as JSON, unless it is null.
  Map query;         ///< A list repeats its key, and null is left out.

  /// N of Nova's 2.N or Cinder's 3.N. Zero is the oldest, which every release still serves.
  int microversion = 0;
  /// A POST is sent at most once, unless a second one can do no harm.
  bool repeatable = false;
  Path file;  ///< Sent in place of `body`, with no time limit.
};

/// One attempt's access to one project of a cloud. It logs in on first use, and shares the token
/// with every operation that has the same credentials.
class Client {
 public:
  /// See config.hpp. `custom_configuration.nova_client` and the like override it for one service.
  Client(cloud::Attempt& attempt, Map config);

  [[nodiscard]] cloud::Attempt& attempt() const { return attempt_; }

  /// Gives any answer. While the cloud throttles or fails, it ends the attempt as pending.
  [[nodiscard]] Reply send(const Request& request);

  /// The body of a success. Any other answer fails the operation for good.
  Value call(const Request& request);

  /// For a request that is refused while something is busy or in use: a 409 is tried again for a
  /// while, and then as one of the operation's retries.
  void require_when_free(const Reply& reply, int tolerated = 0) const;
  [[noreturn]] void try_later(const Reply& reply) const;

  /// The status of the latest answer, also of one that ended the attempt; 0 if none came.
  [[nodiscard]] int last_status() const { return last_status_; }

  [[nodiscard]] std::string project_id(Service service);
  [[nodiscard]] std::string token();
  [[nodiscard]] bool offers(Service service);

  /// What the configuration's `version` asks of this service; 0 if nothing.
  [[nodiscard]] int configured_microversion(Service service);

 private:
  struct Access {
    Map config;
    cloud::Dialect dialect;
    cloud::SharedLogin login;
  };

  Access& access_to(Service service);
  [[nodiscard]] Map config_for(Service service);

  cloud::Attempt& attempt_;
  Map config_;
  std::map<Service, Access> accesses_;
  int last_status_ = 0;
};

}  // namespace tutti::openstack
