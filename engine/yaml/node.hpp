#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/value.hpp"
#include "engine/model/diagnostic.hpp"
#include "engine/yaml/source.hpp"

namespace tutti::yaml {

/// A value and the place where it is written. An alias is the anchored node itself, so a document
/// takes no more room than its text, and merge keys are already applied.
struct Node {
  struct Entry {
    std::string_view name;  ///< A key that is no string reads as in JSON: "80", "true".
    const Node* key;
    const Node* value;
  };

  Value::Kind kind = Value::Kind::null;
  std::uint32_t offset = 0;
  std::uint32_t length = 1;
  std::uint32_t height = 0;  ///< How many lists and maps are nested here.
  std::size_t weight = 1;    ///< What to_value would make, as weight_of counts it.
  const Source* source = nullptr;

  Value scalar;
  std::vector<const Node*> items;
  std::vector<Entry> entries;

  /// Linear in the size of the map.
  [[nodiscard]] const Entry* find(std::string_view name) const;

  [[nodiscard]] SourceSpan span() const { return source->span(offset, length); }

  /// A number or a boolean as it was written: "1.10" for the float 1.1.
  [[nodiscard]] std::string_view written() const { return source->text().substr(offset, length); }

  [[nodiscard]] Value to_value() const;
};

/// The unit of the limits on size: one for each value and key, and one more for each 64 bytes of
/// text.
[[nodiscard]] std::size_t weight_of(const Value& value);

}  // namespace tutti::yaml
