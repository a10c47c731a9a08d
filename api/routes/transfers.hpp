#pragma once

#include <string>
#include <string_view>

#include "api/http/fields.hpp"
#include "api/http/message.hpp"
#include "workflows/manager/blueprint_service.hpp"

// Files that go up and down.

namespace tutti::api {

/// The archive that was sent, or else the one at the URL in `url_field`, kept in `downloaded`.
[[nodiscard]] std::string_view sent_or_fetched(const BlueprintService& fetcher,
                                               std::string_view sent, const http::Fields& fields,
                                               std::string_view url_field, std::string& downloaded);

/// `name` goes into a header as it is.
[[nodiscard]] http::Response download_response(const std::string& name, std::string content);

}  // namespace tutti::api
