#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plugins/common/cloud/attempt.hpp"
#include "plugins/vcloud/addresses.hpp"

namespace tutti::vcloud {

/// A map among a node's properties. The type library leaves them all untyped, so they are checked
/// as they are read: a wrong value is an Error that names the node and the path. Null and empty
/// text count as absent.
class Fields {
 public:
  Fields(Map values, std::string node, std::string path = {});

  [[nodiscard]] const Map& values() const { return values_; }
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] Fields operator[](std::string_view key) const;
  [[nodiscard]] std::vector<Fields> items(std::string_view key) const;

  [[nodiscard]] std::string text(std::string_view key, const std::string& otherwise = {}) const;
  [[nodiscard]] std::string required(std::string_view key) const;
  /// One of `allowed`, in any case; given in lower case.
  [[nodiscard]] std::string choice(std::string_view key, const std::string& otherwise,
                                   const Strings& allowed) const;
  [[nodiscard]] bool flag(std::string_view key, bool otherwise = false) const;
  [[nodiscard]] std::optional<std::uint32_t> number(std::string_view key, Range allowed) const;
  [[nodiscard]] std::optional<Address> address(std::string_view key) const;
  [[nodiscard]] std::optional<Range> addresses(std::string_view key) const;

  /// "'server.name' of node 'web' " and then `complaint`.
  [[noreturn]] void reject(std::string_view key, std::string_view complaint) const;
  /// "... must be `expected`, not" the value.
  [[noreturn]] void expect(std::string_view key, std::string_view expected) const;

 private:
  Map values_;
  std::string node_;
  std::string path_;
};

/// A node instance, with its properties as an operation sees them.
class Node {
 public:
  /// `overrides` is merged over the properties, map by map.
  explicit Node(InstanceContext& node_instance, const Value& overrides = {});

  // With the input `properties`, `source` or `target` as the overrides.
  [[nodiscard]] static Node self(cloud::Attempt& attempt);
  [[nodiscard]] static Node source(cloud::Attempt& attempt);
  [[nodiscard]] static Node target(cloud::Attempt& attempt);

  InstanceContext& instance;
  Fields properties;

  /// Whether it derives from "cloudify.vcloud.nodes." and `type`.
  [[nodiscard]] bool is_a(std::string_view type) const;
  [[nodiscard]] bool is_external() const { return properties.flag("use_external_resource"); }
  /// The targets of its relationships, each once.
  [[nodiscard]] std::vector<Node> related() const;

  // Runtime properties.
  [[nodiscard]] const Value& stored(std::string_view name) const;
  [[nodiscard]] std::string stored_text(std::string_view name) const;
  /// Null erases.
  void store(const std::string& name, Value value) const;
};

}  // namespace tutti::vcloud
