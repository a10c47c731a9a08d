#pragma once

#include <string>

#include "engine/model/instance.hpp"

namespace tutti {

/// An Environment is also this if states may have changed since its topology was read.
class LiveStates {
 public:
  virtual ~LiveStates() = default;
  [[nodiscard]] virtual std::string state_of(const Instance& instance) = 0;
};

}  // namespace tutti
