#include "plugins/openstack/resources/servers.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace tutti::openstack {
namespace {

constexpr std::string_view passing_statuses = "BUILD REBOOT HARD_REBOOT REBUILD UNKNOWN";
constexpr std::string_view task_finished = "to finish its task";

}  // namespace

ServerControl::ServerControl(Client& client, std::string id, cloud::Pace pace)
    : servers_{client, kinds::server}, id_{std::move(id)}, pace_{pace} {}

Value ServerControl::at_rest() const {
  Value server = servers_.at(id_);
  if (server["status"] != "BUILD") await_task(server);
  if (!servers_.is_ready(server)) wait_for("to be built");
  return server;
}

Value ServerControl::start() const {
  Value server = at_rest();
  if (server["status"] == "SHUTOFF") act("os-start");
  if (server["status"] != "ACTIVE") {
    cloud::refuse(fmt::format("{} cannot be started while it is {}", servers_.label(id_),
                              text(server["status"])));
  }
  return server;
}

void ServerControl::stop() const {
  const std::optional<Value> server = servers_.get(id_);
  // A build that is stuck must not hold up the delete that follows.
  if (!server || is_one_of((*server)["status"], "BUILD ERROR UNKNOWN")) return;
  await_task(*server);
  if ((*server)["status"] == "ACTIVE") act("os-stop");
}

void ServerControl::leave(const char* from, const char* action) const {
  if (is_one_of(at_rest()["status"], from)) act(action);
}

Value ServerControl::act_once(const std::string& action, const Map& arguments) const {
  const Value history = servers_.client.call(servers_.request("GET", id_, "/os-instance-actions"));
  const List& actions = list_of(history["instanceActions"]);
  const auto latest =
      std::ranges::find_if(actions, [&](const Value& entry) { return entry["action"] == action; });
  const Value request = latest == actions.end() ? Value{} : (*latest)["request_id"];
  const auto now = [&] { return Value{request}; };
  if (servers_.client.attempt().once("before " + action, now) == request) act(action, arguments);
  // Nova leaves a server running when its reboot or rebuild fails early.
  if (latest != actions.end() && (*latest)["message"].truthy()) {
    cloud::refuse(fmt::format("the {} of {} failed: {} (request {})", action, servers_.label(id_),
                              text((*latest)["message"]), text(request)));
  }
  return at_rest();
}

void ServerControl::wait_for(std::string_view what) const {
  servers_.client.attempt().wait_for(fmt::format("{} {}", servers_.label(id_), what), pace_);
}

void ServerControl::act(const std::string& action, const Value& arguments) const {
  servers_.client.require_when_free(servers_.act(id_, action, arguments));
  wait_for(task_finished);
}

void ServerControl::await_task(const Value& server) const {
  if (server["OS-EXT-STS:task_state"].truthy() || is_one_of(server["status"], passing_statuses)) {
    wait_for(task_finished);
  }
}

}  // namespace tutti::openstack
