#pragma once

#include <string>

#include "plugins/common/cloud/logins.hpp"
#include "plugins/gcp/config.hpp"

namespace tutti::gcp {

/// An error in a reply, or at the end of an operation.
struct Problem {
  int status = 0;
  /// In one form for both: "resourceNotReady" and "RESOURCE_NOT_READY" are "resourcenotready".
  std::string reason;
  std::string message;

  [[nodiscard]] static Problem of_reply(const HttpReply& reply);
  [[nodiscard]] static Problem of_operation(const Value& operation);

  [[nodiscard]] bool is_rate_limit() const;
};

/// Calls to one of Google's services, as a service account.
class Session {
 public:
  /// `scope` is what follows "https://www.googleapis.com/auth/".
  Session(cloud::Attempt& attempt, const ServiceAccount& account, const std::string& scope);

  /// Any reply that is not passing trouble. The call may be sent more than once. A `json` that is
  /// not null becomes its body.
  [[nodiscard]] HttpReply send(HttpCall call, const Value& json = {});

  /// The JSON of a reply that succeeded; nothing for a 404. Throws Error for any other.
  [[nodiscard]] std::optional<Value> fetch(const HttpCall& call);

 private:
  cloud::Attempt& attempt_;
  cloud::SharedLogin login_;
};

/// The body of a reply that succeeded. Throws Error, in Google's words, for any other.
[[nodiscard]] Value json_of(const HttpCall& call, const HttpReply& reply);

}  // namespace tutti::gcp
