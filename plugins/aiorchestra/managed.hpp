#pragma once

#include <string>

#include "plugins/aiorchestra/node.hpp"
#include "plugins/openstack/resources/resource.hpp"

namespace tutti::aiorchestra {

/// What a node type stands for in OpenStack.
struct NodeType {
  const Kind& kind;
  /// The attribute for the id. A property of this name selects an existing object.
  const char* id;
  /// The property for the name, which defaults to the node's. Null if the object has no name.
  const char* name;
  /// The rest of the request that creates it.
  Map (*fields)(Node& node);
  /// The other attributes that the object gives. Null gives none.
  Map (*attributes)(const Value& object) = nullptr;
};

/// The object of one node instance, which is made exactly once, or else exists and is left alone.
class Managed : public Resource {
 public:
  Managed(Node& its_node, const NodeType& its_type);

  /// Makes or adopts it, without waiting until it is ready.
  Value obtain();
  /// Reads it again into the attributes. An Error if it is gone.
  Value refresh();
  void destroy() { cloud::destroy(node_.attempt, *this); }
  [[nodiscard]] bool is_adopted() { return cloud::is_adopted(node_.context, *this); }

  /// Sets attributes that go when the object does. Those that a link had set stay for its `unlink`.
  void publish(const Map& attributes) const;

  [[nodiscard]] std::string name() override;
  [[nodiscard]] std::string recorded_id() override { return text(node_.get(type_.id)); }
  [[nodiscard]] Map fields() override;
  void remember(const Value& object, bool adopted) override;
  void erase_record() override;
  [[nodiscard]] Adoption adoption() override;
  [[nodiscard]] std::optional<Value> find_existing() override;
  [[nodiscard]] cloud::Pace pace() override { return node_.pace(); }

 private:
  [[nodiscard]] std::string wanted_name() const;
  /// What selects an existing object; empty if one is to be made.
  [[nodiscard]] std::string existing() const;

  Node& node_;
  const NodeType& type_;
};

// The operations that need nothing more.

template <const NodeType& type>
void create(Node& node) {
  Managed{node, type}.obtain();
}

template <const NodeType& type>
void refresh(Node& node) {
  Managed{node, type}.refresh();
}

template <const NodeType& type>
void destroy(Node& node) {
  Managed{node, type}.destroy();
}

/// The entries of `object` that have these names, which spaces separate.
[[nodiscard]] Map picked(const Value& object, std::string_view names);

/// For `NodeType::attributes`.
[[nodiscard]] Map every_field(const Value& object);

}  // namespace tutti::aiorchestra
