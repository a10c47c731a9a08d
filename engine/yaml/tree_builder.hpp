#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/yaml/document.hpp"

namespace tutti::yaml {

/// Makes a Document's tree of a parser's events, and does what the parser leaves undone: types,
/// merge keys, duplicate keys and limits. Each function throws Rejection.
class TreeBuilder {
 public:
  /// What a parser knows of a node as it starts.
  struct Start {
    std::size_t offset = 0;
    std::string_view tag;     ///< Empty for none.
    std::string_view anchor;  ///< Empty for none.
  };

  TreeBuilder(Document& document, Version version);

  /// What is not `plain` is in quotes, or a block.
  void add_scalar(const Start& start, std::string_view text, bool plain);
  void add_alias(std::size_t offset, std::string_view anchor);
  void open(const Start& start, Value::Kind kind);
  void close();

  /// The offset of the innermost '[' or '{' that is not closed.
  [[nodiscard]] std::optional<std::size_t> open_bracket() const;

 private:
  struct Open {
    Node* node;
    std::size_t first_child;
  };

  Node& make_node(Value::Kind kind, const Start& start);
  void place_null(Node& node, bool written) const;
  void attach(const Node& node, std::size_t offset);
  [[nodiscard]] Value tagged_scalar(const Start& start, std::string_view text) const;
  [[nodiscard]] std::vector<Node::Entry> entries_from(std::size_t first_child);
  [[nodiscard]] std::string_view name_of(const Node& key);
  void warn_of_duplicate(const Node::Entry& earlier, const Node& key);

  Document& document_;
  const Source& source_;
  Version version_;
  std::vector<Open> open_;
  std::vector<const Node*> children_;  ///< Of all that is open; keys and values alternate.
  std::unordered_map<std::string, const Node*> anchors_;
  std::size_t values_ = 0;
  std::size_t expansion_ = 0;
};

}  // namespace tutti::yaml
