#pragma once

#include <string>

#include "plugins/openstack/resources/resource.hpp"

namespace tutti::openstack {

/// Moves one server between states. Each function returns once the server is there, and until then
/// ends the attempt as pending; so each may be called again and again.
class ServerControl {
 public:
  ServerControl(Client& client, std::string id, cloud::Pace pace = Resource::usual_pace);

  /// The server, once Nova has no task for it. Throws Error if it is gone or has failed.
  Value at_rest() const;

  /// Gives the running server. Throws Error for one that is neither running nor shut off.
  Value start() const;
  /// One that is gone, or is not running for any other reason, is left as it is.
  void stop() const;

  /// Sends `action` if the server is in one of the statuses `from`.
  void leave(const char* from, const char* action) const;

  /// For an action that leaves no trace in the status, such as a reboot: the server's history
  /// tells whether this operation has asked for it already.
  Value act_once(const std::string& action, const Map& arguments) const;

  [[noreturn]] void wait_for(std::string_view what) const;

 private:
  [[noreturn]] void act(const std::string& action, const Value& arguments = {}) const;
  void await_task(const Value& server) const;

  Collection servers_;
  std::string id_;
  cloud::Pace pace_;
};

}  // namespace tutti::openstack
