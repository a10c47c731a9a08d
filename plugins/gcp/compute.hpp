#pragma once

#include <optional>
#include <string>

#include "plugins/common/cloud/step.hpp"
#include "plugins/gcp/session.hpp"

namespace tutti::gcp {

using cloud::items_of;

/// Compute Engine's API, where a change is an operation that ends some time after the reply.
///
/// Waiting for one ends the attempt, and reading a resource first waits for the change that an
/// earlier attempt began on it. So a caller reads, changes what is not yet as wanted, and needs no
/// memory of how far it got.
class Compute {
 public:
  Compute(cloud::Attempt& attempt, const Config& config);

  [[nodiscard]] std::optional<Value> find(const std::string& path);
  /// Throws Error if it is not there.
  [[nodiscard]] Value get(const std::string& path);
  /// The items on all pages of a list that is asked for by POST. If it changes between its pages,
  /// an item may slip through, so it is read until two readings agree.
  [[nodiscard]] List list(const std::string& path);

  // Each returns once its operation is done, and throws Error if that failed. A resource that is
  // busy or in use is waited for.

  /// If the name is taken, nothing happens.
  void insert(const std::string& path, const Value& body);
  /// Gone already is success.
  void remove(const std::string& path);
  void patch(const std::string& path, const Value& body);
  /// `method` may end in a query: "detachDisk?deviceName=data".
  void call(const std::string& path, const std::string& method, const Value& body = {});

  /// Whether a change was sent, but its operation is unknown. Sending it again will tell.
  [[nodiscard]] bool is_unanswered(const std::string& path) const;

 private:
  [[nodiscard]] List pages_of(const std::string& path);
  void change(const std::string& path, const std::string& verb, HttpCall request,
              const Value& body);
  void await_change(const std::string& path);
  void follow(const std::string& path, const Value& operation);
  void conclude(const std::string& path, const std::optional<Problem>& problem);

  cloud::Attempt& attempt_;
  Session session_;
  std::string url_;
};

/// Google's operations take from a second to many minutes.
inline constexpr cloud::Pace operation_pace{std::chrono::seconds{5}, std::chrono::hours{2}};

}  // namespace tutti::gcp
