#pragma once

#include <string_view>

#include "plugins/openstack/client/catalogue.hpp"

namespace tutti::openstack {

class Collection;

/// How a create is recognised afterwards, when its reply was lost.
enum class Marking {
  description,  ///< The mark ends the description.
  metadata,     ///< It is an entry of `metadata`.
  field,        ///< It is a field of its own, which the service keeps without knowing it.
  id,           ///< It is the id.
  novelty,      ///< There is no room for one: ours is the match that was not there before.
};

/// The name of the mark's entry or field.
inline constexpr const char* mark_key = "tutti_mark";

/// What differs between OpenStack's collections. Lists of words are separated by spaces.
struct Kind {
  std::string_view noun;
  Service service;
  std::string_view path;
  std::string_view singular;  ///< The key around an object; empty if there is none.
  std::string_view plural;    ///< The key around a list.

  Marking marking = Marking::description;
  /// The fields of a create that narrow the search for what it made.
  std::string_view search_by = "name";

  std::string_view id_field = "id";
  std::string_view name_field = "name";  ///< Empty if it has no name.
  std::string_view detail_path;          ///< After `path`, for a list of whole objects.
  std::string_view show_all;  ///< A parameter that, as "none", also lists what is private.
  bool pages_by_offset = false;

  std::string_view status_field = "status";
  std::string_view unready;  ///< The statuses that it passes through when it is made.
  std::string_view failed;
  std::string_view leaving;
  std::string_view gone;

  std::string_view hints_key;  ///< Where `scheduler_hints` goes, beside the object.
  /// The microversion at which to create it from these fields, which it may adapt to that.
  int (*microversion)(Map& fields, int configured) = nullptr;

  std::string_view update_method = "PUT";
  /// Removes what would stand in the way of a delete.
  void (*release)(const Collection& collection, const Value& object) = nullptr;
  bool cascades = false;  ///< A delete takes its parts with it.
};

namespace kinds {

extern const Kind server, keypair, server_group, flavor, aggregate;
extern const Kind network, subnet, port, router, floating_ip, security_group, security_group_rule,
    rbac_policy;
extern const Kind volume, snapshot, backup;
extern const Kind image;
extern const Kind project, user, role;

}  // namespace kinds
}  // namespace tutti::openstack
