#pragma once

#include "engine/tosca/service.hpp"

namespace tutti::tosca {

/// The node templates, less their requirements, and the relationship templates.
void read_templates(Service& service, const Context& context);

/// Lays a template's properties, attributes and interfaces over its type's.
void assign_layers(Features& features, const Layers& written, const Context& context);

}  // namespace tutti::tosca
