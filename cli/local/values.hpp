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

  /// The values, with each `key=value` read as its declared type. If `is_tosca` says so, documents
  /// are YAML 1.2, and a number that is given for text keeps its spelling.
  [[nodiscard]] Map typed(const TypeOf& type_of, const std::function<bool()>& is_tosca = {}) const;

 private:
  struct Given {
    Value value;
    bool is_text = false;  ///< From `key=value`: its type is still to be found.
    std::string spelling;  ///< Of a number or a Boolean in a document for TOSCA.
  };

  void add_document(std::string_view text, const std::string& name);
  void add_for_tosca(std::string_view text, const std::string& name, const Map& as_read);

  OrderedMap<Given> values_;
  OrderedMap<Given> tosca_values_;  ///< The same arguments, as a TOSCA template would read them.
  bool has_documents_ = false;
};

}  // namespace tutti::cli
