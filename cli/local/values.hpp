#pragma once

#include <functional>
#include <string>

#include "core/value.hpp"

namespace tutti::cli {

/// What `-i` or `-p` were given: `key=value`, inline JSON or YAML, or a file. The last value given
/// for a key wins.
class GivenValues {
 public:
  /// The type declared for a key; empty if there is none.
  using TypeOf = std::function<std::string(const std::string& key)>;

  /// Throws Error for an argument that cannot be read.
  explicit GivenValues(const Strings& arguments);

  /// The values, with each `key=value` read as its declared type.
  [[nodiscard]] Map typed(const TypeOf& type_of) const;

 private:
  struct Given {
    Value value;
    bool is_text = false;  ///< From `key=value`: its type is still to be found.
  };

  void add_document(std::string_view text, const std::string& name);

  OrderedMap<Given> values_;
};

}  // namespace tutti::cli
