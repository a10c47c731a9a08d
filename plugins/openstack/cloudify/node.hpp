#pragma once

#include <string>
#include <string_view>

#include "plugins/openstack/cloudify/instance.hpp"
#include "plugins/openstack/resources/resource.hpp"

namespace tutti::openstack {

class Node;

/// What one of Cloudify's node types adds to its Kind. Lists of names are separated by spaces.
struct NodeType {
  const Kind& kind;
  /// Its `external_type`, and the property that holds its fields.
  const char* name;

  /// What to create. The default is `Node::body`.
  Map (*fields)(Node& node) = nullptr;
  /// Throws Error if an existing object contradicts the blueprint.
  void (*verify)(Node& node, const Value& existing) = nullptr;

  /// The runtime properties that an object gives, besides its id and name.
  Map (*facts)(const Value& object) = nullptr;
  /// Those that go when it is deleted.
  std::string_view erased;
  /// The fields in which a change is drift.
  std::string_view watched;
};

/// One attempt at an operation.
class Call {
 public:
  explicit Call(Client& its_client) : client{its_client}, attempt{client.attempt()} {}

  Client& client;
  cloud::Attempt& attempt;

  [[nodiscard]] Collection operator[](const Kind& kind) const { return {client, kind}; }
  [[nodiscard]] const Map& args() const;
  void log(LogLevel level, const std::string& message) const;

  /// As the inputs `status_attempts` and `status_timeout` ask, in each of the operation's tries.
  [[nodiscard]] cloud::Pace status_pace(double attempts, double seconds) const;
  /// As the input `start_retry_interval` asks.
  [[nodiscard]] cloud::Pace start_pace() const;
};

/// An attempt at a node's operation, and the node's resource.
class Node final : public Call, public Instance, public Resource {
 public:
  Node(Client& its_client, const NodeType& its_type);

  const NodeType& type;
  cloud::Pace waiting = usual_pace;

  /// `defaults`, the name, the type's property and the input `args`; the later wins.
  [[nodiscard]] Map body(Map defaults = {}) const;
  /// The name or id that the blueprint gives for an existing resource.
  [[nodiscard]] std::string key() const;
  /// The id to act on: the recorded one, or else that of the resource which `key` names.
  [[nodiscard]] std::string subject() const;

  /// After a change of our own: renews the name, the facts and what drift is measured from.
  void refresh(const Value& object) const;
  /// For a create whose later steps have failed for good, so that no half-made thing stays.
  void undo_on_refusal(const std::function<void()>& steps);

  [[nodiscard]] std::string name() override;
  [[nodiscard]] std::string recorded_id() override { return id(); }
  [[nodiscard]] Map fields() override;
  void remember(const Value& object, bool adopted) override;
  void erase_record() override;
  [[nodiscard]] Adoption adoption() override;
  [[nodiscard]] std::optional<Value> find_existing() override;
  [[nodiscard]] cloud::Pace pace() override { return waiting; }
};

/// An attempt at a relationship's operation.
class Link final : public Call {
 public:
  explicit Link(Client& its_client);

  Instance source;
  Instance target;

  [[nodiscard]] bool is_adopted() const { return source.is_adopted() && target.is_adopted(); }
  /// For an unlink: both ends exist, and the link is not somebody else's.
  [[nodiscard]] bool is_ours_to_undo() const;
  /// Between adopted ends nothing is changed, so the link must be there. `relation` is the words
  /// between the source and the target: "attached to".
  void require_existing(bool exists, std::string_view relation) const;
};

/// The runtime property from which drift is measured.
inline constexpr const char* baseline_property = "_baseline";
/// Set when only the create was given the credentials, so that no other operation can look.
inline constexpr const char* unreachable_property = "_configured_by_input";

/// The watched fields of `object`.
[[nodiscard]] Map baseline_of(const NodeType& type, const Value& object);

}  // namespace tutti::openstack
