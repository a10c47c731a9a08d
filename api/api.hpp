#pragma once

#include "api/auth/admission.hpp"
#include "api/auth/authenticator.hpp"
#include "api/http/router.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::api {

/// The REST API. Every request passes here: it is authenticated, held against the permission table
/// and maintenance mode, and audited. The manager must outlive it.
class Api {
 public:
  enum class Access {
    credentials,
    trusted,  ///< For whoever owns the data folder: every request is the administrator's.
  };

  Api(Manager& manager, Access access);

  /// It never throws.
  [[nodiscard]] http::Response handle(const http::Request& request);

  /// Judges a request before its body is read. Throws Error.
  void admit(const http::Request& head);

 private:
  [[nodiscard]] http::Response answer(const http::Request& request);
  [[nodiscard]] Caller caller_of(const http::Request& request, const http::Router::Match& match);

  Store& store_;
  Access access_;
  Authenticator authenticator_;
  MaintenanceGate maintenance_;
  http::Router router_{"/api/v3.1"};
};

[[nodiscard]] http::Handler trusted_handler(Manager& manager);

}  // namespace tutti::api
