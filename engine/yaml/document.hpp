#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>

#include "engine/model/diagnostic.hpp"
#include "engine/yaml/node.hpp"
#include "engine/yaml/scalars.hpp"
#include "engine/yaml/source.hpp"

namespace tutti::yaml {

inline constexpr std::size_t max_nesting = 100;

// In units of weight_of.
inline constexpr std::size_t max_values = 10'000'000;
inline constexpr std::size_t max_alias_expansion = 2'000'000;

/// One YAML file as a tree. It owns its nodes, which point back into it, so it stays in place.
class Document {
 public:
  /// Throws Rejection, whose positions are in the file called `name`.
  Document(std::string name, std::string_view bytes, Version version = Version::v1_1);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  /// Null for an empty file.
  [[nodiscard]] const Node& root() const { return *root_; }

  /// One for each key that is written twice in a map.
  [[nodiscard]] const Diagnostics& warnings() const { return warnings_; }

 private:
  friend class TreeBuilder;

  Source source_;
  std::deque<Node> nodes_;
  std::deque<std::string> key_names_;  ///< Of the keys that are no strings.
  const Node* root_ = nullptr;
  Diagnostics warnings_;
};

}  // namespace tutti::yaml
