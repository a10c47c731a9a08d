#pragma once

#include <functional>
#include <string>
#include <thread>

#include "storage/postgres/connection.hpp"

namespace tutti::postgres {

/// Calls `heard`, on a thread of its own, after notifications on `channel`; and each time it has
/// connected, since it may have missed some.
[[nodiscard]] std::jthread listen(Address address, std::string channel,
                                  std::function<void()> heard);

}  // namespace tutti::postgres
