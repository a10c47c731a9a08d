#pragma once

#include <cstddef>
#include <string>
#include <string_view>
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
    std::string_view tag = "?";  ///< Without one, "?" for what is plain and "!" for quoted text.
    std::size_t anchor = 0;      ///< Counted from 1; 0 for none.
  };

  TreeBuilder(Document& document, Version version);

  void add_null(const Start& start);
  void add_scalar(const Start& start, std::string text);
  void add_alias(std::size_t offset, std::size_t anchor);
  void open(const Start& start, Value::Kind kind);
  void close();

  /// Where the innermost open list or map starts.
  [[nodiscard]] std::size_t open_offset() const;

 private:
  struct Open {
    Node* node;
    std::size_t anchor;
    std::size_t first_child;
  };

  Node& make_node(Value::Kind kind, std::size_t offset);
  void attach(const Node& node, std::size_t anchor, std::size_t offset);
  [[nodiscard]] Value tagged_scalar(const Start& start, std::string text) const;
  [[nodiscard]] std::vector<Node::Entry> entries_from(std::size_t first_child);
  [[nodiscard]] std::string_view name_of(const Node& key);
  void warn_of_duplicate(const Node::Entry& earlier, const Node& key);

  Document& document_;
  const Source& source_;
  Version version_;
  std::vector<Open> open_;
  std::vector<const Node*> children_;  ///< Of all that is open; keys and values alternate.
  std::vector<const Node*> anchors_;
  std::size_t expansion_ = 0;
};

[[noreturn]] void reject_nesting(const Source& source, std::size_t offset);
[[noreturn]] void reject_size(const Source& source, std::size_t offset);

}  // namespace tutti::yaml
