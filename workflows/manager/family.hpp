#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/ordered_map.hpp"
#include "storage/store.hpp"

namespace tutti {

/// On the uninstalls that a recursive one starts: the id of the deployment that it was asked of.
inline constexpr const char* family_parameter = "uninstalled_with";

/// A deployment and those that name it as their parent, at any depth: what `recursive` reaches.
class Family {
 public:
  struct Member {
    DeploymentRecord deployment;
    std::size_t parent = 0;  ///< A position in members(), like the next.
    std::size_t owner = 0;   ///< Itself, unless it is a component and goes with another.
    Strings users;
  };

  struct Departure {
    std::string id;
    Strings after;  ///< The earlier departures that use it.
  };

  /// `owner` is the deployment on whose behalf we act; its own uses do not count.
  Family(Store& store, const DeploymentRecord& head, Key owner);

  /// The head first, and parents before their children.
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }

  /// The members that need an uninstall of their own, each after those that use it.
  [[nodiscard]] std::vector<Departure> departures() const;

  // Each throws an Error that names the member in the way. `action` is a verb: "uninstall".
  void require_idle(std::string_view action, const std::string& code) const;
  void require_no_outside_users(std::string_view action) const;

 private:
  [[nodiscard]] bool descends_from(std::size_t member, std::size_t ancestor) const;
  void add_departure(std::size_t member, std::vector<bool>& seen,
                     std::vector<Departure>& order) const;

  std::vector<Member> members_;
  OrderedMap<std::size_t> positions_;  ///< By id.
};

}  // namespace tutti
