#include "core/error.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <fmt/format.h>

namespace tutti {
namespace {

const char* usual_code(Error::Kind kind) {
  switch (kind) {
    case Error::Kind::invalid:
      return "bad_parameters_error";
    case Error::Kind::unauthorized:
      return "unauthorized_error";
    case Error::Kind::forbidden:
      return "forbidden_error";
    case Error::Kind::not_found:
      return "not_found_error";
    case Error::Kind::conflict:
      return "conflict_error";
    case Error::Kind::unavailable:
      break;
  }
  return "service_unavailable_error";
}

}  // namespace

Error::Error(Kind kind, const std::string& message, std::string code)
    : std::runtime_error{message},
      kind_{kind},
      code_{code.empty() ? usual_code(kind) : std::move(code)} {}

Error invalid(const std::string& message, std::string code) {
  return {Error::Kind::invalid, message, std::move(code)};
}

Error conflict(const std::string& message) {
  return {Error::Kind::conflict, message};
}

Error unavailable(const std::string& message) {
  return {Error::Kind::unavailable, message};
}

Error not_found(std::string_view what, std::string_view id) {
  return {Error::Kind::not_found, fmt::format("{} '{}' was not found", what, id)};
}

Error system_failure(std::string_view action) {
  const std::string reason = std::generic_category().message(errno);
  return unavailable(fmt::format("cannot {}: {}", action, reason));
}

bool is_unavailable(const std::exception& error) {
  const auto* ours = dynamic_cast<const Error*>(&error);
  return ours != nullptr && ours->kind() == Error::Kind::unavailable;
}

}  // namespace tutti
