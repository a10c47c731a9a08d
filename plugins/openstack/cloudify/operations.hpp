#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "plugins/openstack/cloudify/node.hpp"

namespace tutti::openstack {

[[nodiscard]] OrderedMap<Executor> cloudify_executors(const cloud::Settings& settings);

/// The table of implementations, to which each of the files beside this one adds its own.
class Operations {
 public:
  explicit Operations(cloud::Settings settings) : settings_{std::move(settings)} {}

  template <typename Subject>
  using Entries = std::initializer_list<std::pair<const char*, void (*)(Subject&)>>;

  /// Each entry is named "MODULE.ENTRY".
  void add(std::string_view module, const NodeType& type, Entries<Node> entries);
  void add(std::string_view module, Entries<Link> entries);
  void add(std::string name, std::function<Value(Client&)> operation);

  OrderedMap<Executor> executors;
  std::vector<const NodeType*> types;

 private:
  cloud::Settings settings_;
};

void add_server_operations(Operations& operations);
void add_snapshot_operations(Operations& operations);
void add_keypair_operations(Operations& operations);
void add_placement_operations(Operations& operations);
void add_network_operations(Operations& operations);
void add_router_operations(Operations& operations);
void add_security_group_operations(Operations& operations);
void add_volume_operations(Operations& operations);
void add_image_operations(Operations& operations);
void add_identity_operations(Operations& operations);
void add_link_operations(Operations& operations);
/// For the types that have been added.
void add_checks(Operations& operations);

extern const NodeType server_type;
extern const NodeType volume_type;

// What most types do.

void create(Node& node);
void destroy(Node& node);
/// What is to be adopted must exist, and what is to be created must fit the quota.
void validate(Node& node);
void list(Node& node);

}  // namespace tutti::openstack
