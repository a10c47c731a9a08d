#pragma once

#include <cstddef>
#include <string_view>

#include "core/ordered_map.hpp"
#include "core/value.hpp"
#include "engine/cloudify/dsl.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

struct Schema;

/// The declaration of a property, a field, an input or a parameter.
struct Property {
  Item where;
  Parameter declared;              ///< Its default has the data type's own defaults filled in.
  const Schema* fields = nullptr;  ///< If it is of a data type.
  bool faulty = false;             ///< An error in it was reported, so its values are not checked.
};

/// The properties of a type, inherited ones included.
struct Schema {
  OrderedMap<const Property*> properties;
  bool complete = true;  ///< False if a parent is unknown, which may have declared more.
};

/// Whether a value may leave out required fields, as the default in a type may.
enum class Gaps { allowed, refused };

/// The default written for `property`, checked, and laid field by field over `inherited` and the
/// defaults of its data type.
[[nodiscard]] Value conform_default(const Property& property, const Value* inherited, Gaps gaps);

/// The values in `written`, checked, and laid over the defaults of `schema`. `noun` is what
/// messages call one.
[[nodiscard]] Map conform_properties(const Item& written, const Schema& schema,
                                     std::string_view noun = "property");

}  // namespace tutti::cloudify
