#pragma once

#include <functional>

#include "api/http/message.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::api {

/// Says who sent a request, or throws Error.
using Identify = std::function<Caller(const http::Headers&)>;

/// The REST API. It never throws. The manager must outlive the handler.
[[nodiscard]] http::Handler make_handler(Manager& manager, Identify identify);

/// For whoever owns the data folder: every request is the administrator's, without credentials.
[[nodiscard]] http::Handler trusted_handler(Manager& manager);

}  // namespace tutti::api
