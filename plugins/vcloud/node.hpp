#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "plugins/common/cloud/attempt.hpp"
#include "plugins/common/cloud/options.hpp"
#include "plugins/vcloud/addresses.hpp"

namespace tutti::vcloud {

/// A map among a node's properties. The type library leaves them all untyped, so they are checked
/// as they are read: a wrong value is an Error that names the node and the path.
class Fields : cloud::Options {
 public:
  using Options::Options;

  using Options::all;
  using Options::flag;
  using Options::has;
  using Options::refuse;
  using Options::required;
  using Options::text;
  using Options::texts;

  [[nodiscard]] Fields operator[](std::string_view key) const { return Fields{block(key)}; }
  [[nodiscard]] std::vector<Fields> items(std::string_view key) const;

  /// One of `allowed`, in any case; given in lower case. Without `otherwise` it is required.
  [[nodiscard]] std::string choice(std::string_view key, std::string_view otherwise,
                                   const Strings& allowed) const;
  [[nodiscard]] std::optional<std::uint32_t> number(std::string_view key, Range allowed) const;
  [[nodiscard]] std::optional<Address> address(std::string_view key) const;
  [[nodiscard]] std::optional<Range> addresses(std::string_view key) const;

  /// Throws "'web.server.hardware.cpu' must be `expected`, not" the value.
  [[noreturn]] void expect(std::string_view key, std::string_view expected) const;

 private:
  explicit Fields(Options options) : Options{std::move(options)} {}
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
