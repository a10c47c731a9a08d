#pragma once

#include <string>

#include "core/error.hpp"

namespace tutti {

/// The database as a whole is out of order, as on a full disk. The caller did nothing wrong, so
/// work that meets this waits, and does not fail.
class StoreFailure : public Error {
 public:
  explicit StoreFailure(const std::string& message) : Error{Kind::unavailable, message} {}
};

}  // namespace tutti
