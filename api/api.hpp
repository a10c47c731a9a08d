#pragma once

#include "api/http/message.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::api {

/// The REST API for whoever owns the data folder: every request is the administrator's, and needs
/// no credentials. The manager must outlive the handler.
[[nodiscard]] http::Handler trusted_handler(Manager& manager);

}  // namespace tutti::api
