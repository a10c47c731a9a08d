#pragma once

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

/// Replaces each read of one of the service's `constants` by the value that it reads.
void fold_constants(Service& service);

}  // namespace tutti::tosca
