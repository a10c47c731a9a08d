#include <fmt/format.h>

#include "plugins/openstack/cloudify/operations.hpp"
#include "plugins/openstack/resources/servers.hpp"

// Snapshots of servers and volumes. They are known by their names alone, and outlive the operation.

namespace tutti::openstack {
namespace {

/// Nova deletes the backups of one type beyond the rotation, so none given must mean all are kept.
constexpr int no_rotation = 1'000'000;

bool is_incremental(const Node& node) {
  return flag(node.attempt.input("snapshot_incremental"));
}

std::string snapshot_name(const Node& node) {
  std::string name = text(node.attempt.input("snapshot_name"));
  if (name.empty()) cloud::refuse("the input snapshot_name is missing");
  return name;
}

void delete_all(const Node& node, const Collection& collection, const Map& fields) {
  const List found = collection.matching(fields);
  for (const Value& object : found) collection.remove(object);
  if (found.empty() || collection.matching(fields).empty()) return;
  node.attempt.wait_for(collection.label(text(fields.at("name"))) + " to be deleted", node.waiting);
}

std::string image_name(const Node& node, const std::string& server) {
  return fmt::format("vm-{}-{}-{}", server, snapshot_name(node),
                     is_incremental(node) ? "increment" : "backup");
}

void request_image(const Node& node, const std::string& server, const std::string& name) {
  Map arguments{{"name", name},
                {"metadata", Map{{mark_key, node.attempt.context.operation().idempotency_key}}}};
  if (!is_incremental(node)) {
    const Value& type = node.attempt.input("snapshot_type");
    const Value& rotation = node.attempt.input("snapshot_rotation");
    arguments.set("backup_type", type.truthy() ? type : "manual");
    arguments.set("rotation", rotation.is_null() ? no_rotation : rotation);
  }
  node.client.require_when_free(node.collection.act(
      server, is_incremental(node) ? "createImage" : "createBackup", arguments));
}

void create_server_snapshot(Node& node) {
  const std::string server = node.subject();
  const std::string name = image_name(node, server);
  const ServerControl control{node.client, server};
  const Collection images = node[kinds::image];
  node.set("backupstate", name);
  control.at_rest();
  const List found = images.matching({{"name", name}});
  if (found.empty()) {
    if (node.attempt.note("asked").truthy()) {
      node.attempt.set_note("asked", {});
      cloud::refuse(images.label(name) + " was begun, but Nova has removed it again");
    }
    request_image(node, server, name);
    node.attempt.set_note("asked", true);
  } else if (!any_has(found, mark_key, node.attempt.context.operation().idempotency_key)) {
    node.set("backupstate", "done");
    cloud::refuse(images.label(name) + " exists already");
  }
  if (found.empty() || !images.is_ready(found.front())) control.wait_for("to finish its snapshot");
  node.set("backupstate", "done");
}

void apply_server_snapshot(Node& node) {
  const std::string server = node.subject();
  const std::string name = image_name(node, server);
  const ServerControl control{node.client, server};
  const Value image = node.attempt.once("image", [&] { return node[kinds::image].resolve(name); });
  node.set("restorestate", name);
  node.attempt.do_once("stopped", [&] { control.stop(); });
  node.attempt.once("rebuilt", [&] {
    return control.act_once("rebuild", {{"imageRef", image}})["status"];
  });
  control.start();
  node.set("restorestate", "done");
}

void delete_server_snapshot(Node& node) {
  delete_all(node, node[kinds::image], {{"name", image_name(node, node.subject())}});
}

const Kind& copy_kind(const Node& node) {
  return is_incremental(node) ? kinds::snapshot : kinds::backup;
}

Map copy_identity(const Node& node) {
  const std::string volume = node.subject();
  return {{"volume_id", volume}, {"name", fmt::format("vol-{}-{}", volume, snapshot_name(node))}};
}

/// A volume's snapshot or backup, for as long as the operation that makes it lasts.
class VolumeCopy final : public Resource {
 public:
  explicit VolumeCopy(Node& node) : Resource{node.client, copy_kind(node)}, node_{node} {}

  std::string name() override { return collection.label(snapshot_name(node_)); }
  std::string ledger_property() override { return "_" + name(); }
  std::string recorded_id() override { return text(node_.attempt.note("id")); }

  Map fields() override {
    const Value description =
        is_incremental(node_) ? node_.attempt.input("snapshot_type") : Value{};
    return without_nulls(
        overlaid(copy_identity(node_), {{"force", true}, {"description", description}}));
  }

  void remember(const Value& object, bool /*adopted*/) override {
    if (recorded_id().empty()) node_.attempt.set_note("id", object["id"]);
  }
  void erase_record() override { node_.attempt.set_note("id", {}); }

 private:
  Node& node_;
};

void create_volume_snapshot(Node& node) {
  VolumeCopy copy{node};
  cloud::create(node.attempt, copy);
  for (const std::string& name : {copy.ledger_property(), copy.ledger_property() + "_search"}) {
    node.attempt.context.instance().change_runtime_property({name}, std::nullopt);
  }
}

void apply_volume_snapshot(Node& node) {
  if (is_incremental(node)) {
    return node.log(
        LogLevel::warning,
        "Nothing was done: only a backup can be applied to a volume, not an incremental snapshot");
  }
  const Collection backups = node[kinds::backup];
  const Map identity = copy_identity(node);
  const List found = backups.matching(identity);
  if (found.empty()) cloud::refuse(backups.label(text(identity.at("name"))) + " was not found");
  const std::string volume = text(identity.at("volume_id"));
  const bool is_idle =
      backups.is_ready(found.front()) && node.collection.is_ready(node.collection.at(volume));
  if (is_idle && node.attempt.note("asked").truthy()) return;
  if (is_idle) {
    backups
        .send("POST", backups.id_of(found.front()), "/restore",
              Map{{"restore", Map{{"volume_id", volume}}}})
        .require();
    node.attempt.set_note("asked", true);
  }
  node.attempt.wait_for(node.name() + " to be restored", node.pace());
}

void delete_volume_snapshot(Node& node) {
  delete_all(node, node[copy_kind(node)], copy_identity(node));
}

}  // namespace

void add_snapshot_operations(Operations& operations) {
  operations.add("nova_plugin.server", server_type,
                 {{"snapshot_create", create_server_snapshot},
                  {"snapshot_apply", apply_server_snapshot},
                  {"snapshot_delete", delete_server_snapshot}});
  operations.add("cinder_plugin.volume", volume_type,
                 {{"snapshot_create", create_volume_snapshot},
                  {"snapshot_apply", apply_volume_snapshot},
                  {"snapshot_delete", delete_volume_snapshot}});
}

}  // namespace tutti::openstack
