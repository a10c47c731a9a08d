#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plugins/vcloud/xml.hpp"

// What vCloud's documents say. Nothing here makes a request.

namespace tutti::vcloud {

/// "application/vnd.vmware.vcloud.vApp+xml" for "vApp".
[[nodiscard]] std::string media_type(std::string_view name);

struct Reference {
  std::string name;
  std::string href;
};
using References = std::vector<Reference>;

/// Those of `elements` whose type is `media_type(type)`, or all of them.
[[nodiscard]] References references(const std::vector<Xml>& elements, std::string_view type = {});

/// The end of an href, which its administrator's and its user's forms share.
[[nodiscard]] std::string id_of(const std::string& href);

/// The href of a link; empty if the entity's state or the user's rights forbid it.
[[nodiscard]] std::string find_link(const Xml& entity, std::string_view rel,
                                    std::string_view type = {});

struct Fault {
  std::string code;
  std::string message;

  explicit Fault(const Xml& error);
  /// Whether the same change may succeed once another has ended.
  [[nodiscard]] bool is_busy() const;
};

struct Task {
  enum class State { running, succeeded, failed };

  std::string href;
  std::string operation;
  State state;
  Fault fault;

  explicit Task(const Xml& task);
};

/// A task itself, or those of an entity and its VMs.
[[nodiscard]] std::vector<Task> tasks_of(const Xml& document);
[[nodiscard]] bool is_busy(const Xml& entity);

struct ApiVersion {
  std::string text;
  unsigned number = 0;  ///< 5.11 is 511.
  std::string login_url;
};

[[nodiscard]] std::optional<unsigned> version_number(std::string_view text);
/// The listed version that is nearest to `wanted`. Previews do not count.
[[nodiscard]] std::optional<ApiVersion> nearest_version(const Xml& supported, unsigned wanted);

struct Nic {
  std::string network;
  std::string mode;  ///< POOL, DHCP, MANUAL or NONE.
  std::string address;
  std::string mac_address;
  bool connected = true;
  bool primary = false;
};

[[nodiscard]] std::vector<Nic> nics_of(const Xml& connection_section);

}  // namespace tutti::vcloud
