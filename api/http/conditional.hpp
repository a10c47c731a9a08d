#pragma once

#include "api/http/message.hpp"

namespace tutti::http {

/// Gives what a GET has found an ETag, and makes it a 304 if the client has it already. What must
/// not be stored is left alone.
void make_conditional(const Request& request, Response& response);

}  // namespace tutti::http
