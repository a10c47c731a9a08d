#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/openstack/client/client.hpp"
#include "plugins/openstack/client/fields.hpp"
#include "plugins/openstack/resources/kinds.hpp"

namespace tutti::openstack {

/// The objects of one kind. They come and go without the key that OpenStack wraps them in.
class Collection {
 public:
  Collection(Client& cloud_client, const Kind& its_kind) : client{cloud_client}, kind{its_kind} {}

  Client& client;
  const Kind& kind;

  [[nodiscard]] std::string id_of(const Value& object) const;
  /// "server 'web'", for messages.
  [[nodiscard]] std::string label(std::string_view name_or_id) const;

  /// Nothing if it is gone, or `id` is empty.
  [[nodiscard]] std::optional<Value> get(const std::string& id) const;
  /// The same, but an Error in place of nothing.
  [[nodiscard]] Value at(const std::string& id) const;

  /// The one of this exact name, or else of this id. Several are an Error, unless just one of them
  /// is the project's own.
  [[nodiscard]] std::optional<Value> find(const std::string& name_or_id) const;
  /// The id of what `find` gives, or an Error.
  [[nodiscard]] std::string resolve(const std::string& name_or_id) const;

  struct Listing {
    Map query;
    std::optional<std::size_t> most;
    bool detailed = true;
    int microversion = 0;
  };
  /// From all pages.
  [[nodiscard]] List list(Listing listing) const;
  /// Those that have exactly these fields, however the service interprets filters.
  [[nodiscard]] List matching(const Map& fields) const;

  /// The bare request. A Resource makes it safe to repeat.
  [[nodiscard]] Request creation(Map fields) const;
  [[nodiscard]] Value unwrap(const Value& body) const;

  /// Gives the changed object. Null removes a field of an image.
  Value update(const std::string& id, const Map& fields) const;

  /// Asks for its deletion unless that is under way. While it is in use, the operation waits.
  void remove(const Value& object) const;

  /// A request to the object's own address, or to `below` it: "/os-interface".
  [[nodiscard]] Reply send(std::string method, const std::string& id, std::string_view below = {},
                           Value body = {}) const;
  [[nodiscard]] Request request(std::string method, const std::string& id,
                                std::string_view below = {}, Value body = {}) const;
  /// Nova's and Cinder's POST to /action.
  [[nodiscard]] Reply act(const std::string& id, std::string action, Value arguments = {}) const;

  /// Whether it has finished being made. Throws Error, with OpenStack's reason, if it has failed.
  [[nodiscard]] bool is_ready(const Value& object) const;
};

}  // namespace tutti::openstack
