#include "plugins/openstack/cloudify/operations.hpp"

namespace tutti::openstack {
namespace {

Map volume_fields(Node& node) {
  Map fields = without_nulls(node.body());
  rename(fields, {{"display_name", "name"}, {"display_description", "description"}});
  if (const std::vector<Instance> images = node.related("image"); !images.empty()) {
    fields.set("imageRef", images.front().id());
  }
  return fields;
}

Map volume_facts(const Value& volume) {
  return {{"availability_zone", volume["availability_zone"]}, {"bootable", volume["bootable"]}};
}

void create_volume(Node& node) {
  node.waiting = node.status_pace(20, 15);
  create(node);
}

}  // namespace

const NodeType volume_type{.kind = kinds::volume,
                           .name = "volume",
                           .fields = volume_fields,
                           .facts = volume_facts,
                           .erased = "availability_zone bootable",
                           .watched = "name size volume_type"};

void add_volume_operations(Operations& operations) {
  operations.add("cinder_plugin.volume", volume_type,
                 {{"create", create_volume},
                  {"delete", destroy},
                  {"creation_validation", validate},
                  {"list_volumes", list}});
}

}  // namespace tutti::openstack
