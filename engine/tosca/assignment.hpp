#pragma once

#include <string>

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

struct Assignment {
  OpenRequirement open;  ///< If its relationship has a target, that is all there is to it.
  const Link* link = nullptr;
};

/// One item of a node's `requirements`. Where `written` is absent, the definition stands for it.
[[nodiscard]] Assignment read_assignment(Service& service, const NodeTemplate& source,
                                         const std::string& name, const Item& written,
                                         const Context& context);

}  // namespace tutti::tosca
