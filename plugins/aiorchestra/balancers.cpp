#include "core/unicode.hpp"
#include "plugins/aiorchestra/managed.hpp"
#include "plugins/aiorchestra/operations.hpp"
#include "plugins/sdk/model.hpp"

// The library was written for Neutron's load balancers, which are gone; these are Octavia's. Only
// the balancer is marked. Its parts are found through it and deleted with it, and Octavia refuses a
// second listener on a port, a second pool for a listener and a second member at an address.

namespace tutti::aiorchestra {
namespace {

using namespace std::chrono_literals;

constexpr const char* member_list = "pool_members";
constexpr const char* is_serving = "_serving";

const Kind balancer_kind{.noun = "load balancer",
                         .service = Service::octavia,
                         .path = "/lbaas/loadbalancers",
                         .singular = "loadbalancer",
                         .plural = "loadbalancers",
                         .status_field = "provisioning_status",
                         .unready = "PENDING_CREATE PENDING_UPDATE PENDING_DELETE",
                         .failed = "ERROR",
                         // While anything is pending, a delete would be refused.
                         .leaving = "PENDING_CREATE PENDING_UPDATE PENDING_DELETE",
                         .gone = "DELETED",
                         .cascades = true};

const Kind listener_kind{"listener", Service::octavia, "/lbaas/listeners", "listener", "listeners"};
const Kind pool_kind{"pool", Service::octavia, "/lbaas/pools", "pool", "pools"};

std::string subnet_of(const Node& node) {
  return text(model_of(node.attempt.context)
                  .capability(node.context, "client")
                  .properties.get("network_id"));
}

Map balancer_fields(Node& node) {
  return {{"name", node.name()}, {"vip_subnet_id", subnet_of(node)}};
}

Map balancer_attributes(const Value& balancer) {
  return overlaid(picked(balancer, "vip_address vip_port_id"),
                  {{"network_id", balancer["vip_subnet_id"]}});
}

const NodeType balancer_type{balancer_kind, "load_balancer_id", nullptr, balancer_fields,
                             balancer_attributes};

class Balancer : public Managed {
 public:
  explicit Balancer(Node& node) : Managed{node, balancer_type}, node_{node} {}

  /// Octavia boots a server for each balancer, which takes longer than the usual wait allows.
  cloud::Pace pace() override {
    cloud::Pace pace = Managed::pace();
    if (node_.attempt.input("task_retries").is_null()) pace.patience = 15min;
    return pace;
  }

  Value at_rest() { return cloud::await_ready(node_.attempt, *this); }

  /// Octavia takes one change at a time, so each ends the attempt.
  [[noreturn]] void change(const Request& request) {
    const Reply reply = collection.client.send(request);
    // Another link's change may have got in first.
    if (reply.status == 409) at_rest();
    collection.client.require_when_free(reply, request.method == "DELETE" ? 404 : 0);
    node_.attempt.wait_for(name() + " to be ready", pace());
  }

  /// Gives the pool the members that the links have named, or none unless the node has started.
  void set_members() {
    const auto held = node_.lock(node_);
    at_rest();
    const Collection pools{collection.client, pool_kind};
    const std::string pool = node_.need("id");
    const Value listing = pools.client.call(pools.request("GET", pool, "/members"));
    List missing = node_.get(is_serving).truthy() ? wanted_members() : List{};
    for (const Value& member : list_of(listing["members"])) {
      if (std::erase(missing, Value{picked(member, "address protocol_port weight")}) > 0) continue;
      change(pools.request("DELETE", pool, "/members/" + url_encode(text(member["id"]))));
    }
    if (missing.empty()) return;
    change(pools.request("POST", pool, "/members", Map{{"member", missing.front()}}));
  }

  /// The same on the way down, where a balancer that is gone or broken must hold nothing up.
  void drop_members() {
    const std::optional<Value> object = read();
    if (object && (*object)["provisioning_status"] != "ERROR") set_members();
  }

 private:
  [[nodiscard]] List wanted_members() const {
    const Value linked = node_.get(member_list);
    List members;
    for (const Value& member : list_of(linked)) {
      if (any_has(members, "address", text(member["ip_address"]))) continue;
      members.emplace_back(Map{{"address", member["ip_address"]},
                               {"protocol_port", node_.properties()["protocol_port"]},
                               {"weight", member["weight"]}});
    }
    return members;
  }

  Node& node_;
};

void create_balancer(Node& node) {
  // Templates read the subnet's id with get_attribute, and do not require the subnet.
  if (subnet_of(node).empty()) {
    node.attempt.wait_for("network_id of the capability 'client' to have a value", node.pace());
  }
  Balancer balancer{node};
  balancer.obtain();
  const Value object = balancer.at_rest();
  balancer.remember(object, false);

  const cloud::Options properties = node.properties();
  const Map common{{"name", node.name()},
                   {"protocol", to_upper(properties.text("protocol", "tcp"))}};
  const Collection listeners{node.client(), listener_kind};
  const Collection pools{node.client(), pool_kind};
  if (!object["listeners"].truthy()) {
    balancer.change(
        listeners.creation(overlaid(common, {{"loadbalancer_id", object["id"]},
                                             {"protocol_port", properties["protocol_port"]}})));
  }
  if (!object["pools"].truthy()) {
    balancer.change(pools.creation(overlaid(
        common, {{"listener_id", list_of(object["listeners"]).front()["id"]},
                 {"lb_algorithm", to_upper(properties.text("algorithm", "round_robin"))}})));
  }
  balancer.publish(map_of(pools.at(text(list_of(object["pools"]).front()["id"]))));
}

void start_balancer(Node& node) {
  node.set(is_serving, true);
  Balancer{node}.set_members();
}

void stop_balancer(Node& node) {
  node.erase(is_serving);
  Balancer{node}.drop_members();
}

void delete_balancer(Node& node) {
  Balancer{node}.destroy();
  node.erase(is_serving);
}

/// On a balancer that has started, as when its servers are scaled or healed, it acts at once.
void add_member(Node& node) {
  const Instance server = node.target();
  const cloud::Options given{model_of(node.attempt.context).relationship().capability.properties};
  const std::string address =
      given.has("ip_address") ? given.text("ip_address") : server.need("private_address");
  const Value server_id = server.get("compute_id");
  // A server may be a member under several addresses, but not under those of the one it replaces.
  List share = node.share_of(member_list);
  std::erase_if(share, [&](const Value& member) {
    return member["ip_address"] == address || member["compute_id"] != server_id;
  });
  share.emplace_back(Map{{"ip_address", address},
                         {"weight", static_cast<int>(given.number("weight").value_or(1))},
                         {"compute_id", server_id}});
  node.set_share(member_list, share);
  if (node.get(is_serving).truthy()) Balancer{node}.set_members();
}

void remove_member(Node& node) {
  node.set_share(member_list, {});
  if (node.get(is_serving).truthy()) Balancer{node}.drop_members();
}

}  // namespace

void add_balancer_operations(Operations& operations) {
  operations.add("lbaas", {{"create", create_balancer},
                           {"start", start_balancer},
                           {"stop", stop_balancer},
                           {"delete", delete_balancer},
                           {"add_member", add_member},
                           {"remove_member", remove_member}});
}

}  // namespace tutti::aiorchestra
