#pragma once

#include "engine/tosca/catalog.hpp"

// What a definition says of its values: their type, their clauses and the schemas of their parts.

namespace tutti::tosca {

/// Narrows `schema` by a type's name, or by a map with a `type`, clauses and schemas for parts.
void refine_schema(ValueSchema& schema, const Item& written, const Context& context);

/// The same for all but the type.
void refine_clauses_and_parts(ValueSchema& schema, const Item& written, const Context& context);

/// A schema that stands alone, as for the entries of a list.
void read_schema(ValueSchema& schema, const Item& written, const Context& context);

}  // namespace tutti::tosca
