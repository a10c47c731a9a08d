#pragma once

#include <optional>
#include <string>

#include "api/http/fields.hpp"
#include "workflows/manager/deployment_service.hpp"
#include "workflows/manager/update_service.hpp"

// What is asked of one deployment in the same words as of a group's members.

namespace tutti::api {

/// All but the blueprint and the visibility.
[[nodiscard]] CreateRequest read_creation(const http::Fields& body, std::string id);

/// All but the deployment.
[[nodiscard]] StartRequest read_start(const http::Fields& body, const ExecutionSettings& defaults);
[[nodiscard]] UpdateRequest read_update(const http::Fields& body,
                                        const ExecutionSettings& defaults);

/// The `action` of a POST to an execution or to a group of them.
struct Action {
  std::optional<CancelMode> cancel;  ///< Nothing for a resume.
  bool force = false;
};
[[nodiscard]] Action read_action(const http::Fields& body);

}  // namespace tutti::api
