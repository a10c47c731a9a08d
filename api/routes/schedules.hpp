#pragma once

#include "api/http/call.hpp"

namespace tutti {
class Manager;
}

namespace tutti::api {

/// For a `POST /executions` with `scheduled_time`: makes a schedule that runs once.
[[nodiscard]] http::Response schedule_execution(Manager& manager, const http::Call& call,
                                                const http::Fields& body);

}  // namespace tutti::api
