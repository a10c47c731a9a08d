#pragma once

#include <functional>
#include <optional>
#include <string>

#include "plugins/common/cloud/attempt.hpp"
#include "plugins/common/http_client.hpp"

namespace tutti::cloud {

/// What differs between clouds in how a call is made and its reply judged.
struct Dialect {
  HttpClientOptions tls;

  /// The cloud's own words for an error reply, with its request id. The default is the start of
  /// the body.
  std::function<std::string(const HttpReply&)> explain;

  enum class Verdict {
    answered,   ///< The caller's to judge, whatever the status.
    throttled,  ///< Nothing was done; the same request may be sent again.
    failing,    ///< The cloud is in trouble, and may or may not have done it.
  };
  /// The default is `usual_verdict`.
  std::function<Verdict(const HttpReply&)> judge;
};

/// 429, and 413 with `Retry-After`, are throttled; 500, 502, 503 and 504 are failing.
[[nodiscard]] Dialect::Verdict usual_verdict(const HttpReply& reply);

/// Sends a call on a connection that all operations share, and gives the cloud's answer. Trouble is
/// met with a few quick repeats and then by `Attempt::back_off`, honouring `Retry-After`. A POST is
/// sent at most once unless it was throttled or `repeatable` is set, as for a login or a request
/// that carries an id.
[[nodiscard]] HttpReply send(Attempt& attempt, const Dialect& dialect, HttpCall call,
                             bool repeatable = false);

[[nodiscard]] bool succeeded(const HttpReply& reply);

/// "POST https://cloud/v2.1/servers answered 403: Quota exceeded (request req-1)"
[[nodiscard]] std::string describe(const Dialect& dialect, const HttpCall& call,
                                   const HttpReply& reply);

/// What `Retry-After` asks for, in either of its forms.
[[nodiscard]] std::optional<Duration> retry_after(const HttpReply& reply);

}  // namespace tutti::cloud
