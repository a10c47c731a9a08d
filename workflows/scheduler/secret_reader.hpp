#pragma once

#include "storage/secrets.hpp"

namespace tutti {

/// What the scheduler's OperationContext is too, beyond the SDK, for the manager's own executors.
class SecretReader {
 public:
  virtual ~SecretReader() = default;

  /// Those that went into the inputs and properties that the attempt has seen so far.
  [[nodiscard]] virtual const OrderedMap<SecretRecord>& secrets_read() const = 0;
};

}  // namespace tutti
