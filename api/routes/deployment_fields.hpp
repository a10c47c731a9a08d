#pragma once

#include "api/http/listing.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::api {

[[nodiscard]] http::Response deployment_response(const Manager& manager, const http::Call& call,
                                                 const DeploymentRecord& deployment,
                                                 int status = 200);

[[nodiscard]] http::Response deployments_response(const Manager& manager, const http::Call& call);

}  // namespace tutti::api
