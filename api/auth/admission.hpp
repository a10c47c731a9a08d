#pragma once

#include <chrono>
#include <mutex>
#include <optional>

#include "api/auth/authenticator.hpp"
#include "api/auth/permissions.hpp"
#include "storage/maintenance.hpp"
#include "workflows/manager/caller.hpp"

namespace tutti::api {

/// Who the request's route will see asking. Throws Error unless the user has `permission` in the
/// tenant that the request names.
[[nodiscard]] Caller authorize(const Login& login, const Permission& permission,
                               const http::Request& request, const http::Query& query);

/// Turns requests away in maintenance mode. Any thread may call it.
class MaintenanceGate {
 public:
  explicit MaintenanceGate(const Maintenance& maintenance) : maintenance_{maintenance} {}

  /// Throws Error.
  void admit(const http::Router::Route& route, const Permission& permission);

  /// This process may have changed the mode. Another's change is seen within a second.
  void look_again();

 private:
  [[nodiscard]] std::optional<MaintenanceState> state();

  const Maintenance& maintenance_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point off_until_;
};

}  // namespace tutti::api
