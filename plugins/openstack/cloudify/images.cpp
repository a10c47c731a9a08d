#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/openstack/cloudify/downloads.hpp"
#include "plugins/openstack/cloudify/operations.hpp"

namespace tutti::openstack {
namespace {

/// One of the two is empty.
struct Source {
  Path file;
  std::string url;
};

Source source_of(const Node& node) {
  const Map fields = node.body();
  for (const char* format : {"container_format", "disk_format"}) {
    if (!fields.get(format).truthy())
      cloud::refuse(fmt::format("property 'image' has no '{}'", format));
  }
  const std::string data = text(fields.get("data"));
  const std::string url = text(node.property("image_url"));
  if (data.empty() == url.empty()) {
    cloud::refuse("it needs one source: either a file in image.data, or an image_url");
  }
  if (data.empty()) return {.url = url};
  Path file = node.attempt.host.readable(data);
  if (!std::filesystem::is_regular_file(file))
    cloud::refuse(fmt::format("'{}' is not a file", data));
  return {.file = std::move(file)};
}

/// Glance takes nothing but text for the fields that it does not know.
Map as_image_fields(Map fields) {
  fields.erase("data");
  for (auto& [key, value] : fields) {
    const bool is_typed = is_one_of(key, "min_disk min_ram protected os_hidden tags");
    if (!is_typed && !value.is_null()) value = text(value);
  }
  return without_nulls(std::move(fields));
}

Map image_fields(Node& node) {
  source_of(node);
  return as_image_fields(node.body());
}

void upload(const Node& node, const Path& file) {
  Request request = node.collection.request("PUT", node.id(), "/file");
  request.file = file;
  // A conflict means that an earlier upload has arrived.
  node.client.send(request).require(409);
}

/// Whether Glance has agreed to fetch it.
bool import_from(const Node& node, const std::string& url) {
  const Reply offer = node.client.send({Service::glance, "GET", "/info/import"});
  if (!contains(text(offer.body["import-methods"]["value"]), "\"web-download\"")) return false;
  const Reply reply = node.collection.send(
      "POST", node.id(), "/import", Map{{"method", Map{{"name", "web-download"}, {"uri", url}}}});
  return reply.ok() || reply.status == 409;
}

void fill(const Node& node) {
  const Source source = source_of(node);
  if (source.url.empty()) return upload(node, source.file);
  if (import_from(node, source.url)) return;
  // A fixed name, so that the next attempt replaces what a killed one left.
  const Path file =
      node.attempt.context.work_folder() / ("image-" + node.attempt.context.instance().id());
  const std::shared_ptr<void> removal{nullptr, [&file](void*) {
                                        std::error_code absent;
                                        std::filesystem::remove(file, absent);
                                      }};
  download_to_file(node.attempt, source.url, file);
  upload(node, file);
}

void create_image(Node& node) {
  const Value image = cloud::obtain(node.attempt, node);
  if (node.is_adopted()) return;
  // A killed attempt's upload: Glance either completes it, or goes back to `queued`.
  if (image["status"] == "saving")
    node.attempt.wait_for(node.name() + " to be stored", node.pace());
  if (image["status"] != "queued" || image["os_glance_importing_to_stores"].truthy()) return;
  node.undo_on_refusal([&] { fill(node); });
}

void start_image(Node& node) {
  const Value image = node.collection.at(node.subject());
  if (image["os_glance_failed_import"].truthy() && image["status"] != "active") {
    cloud::refuse(fmt::format("Glance could not import {} from its image_url", node.name()));
  }
  if (!node.is_ready(image))
    node.attempt.wait_for(node.name() + " to be active", node.start_pace());
}

void update_image(Node& node) {
  const std::string id = node.subject();
  const Value image = node.collection.at(id);
  Map changes = node.body();
  const Value unwanted = take(changes, "remove_props");
  changes = as_image_fields(std::move(changes));
  changes.erase_if([&](const Map::Entry& field) { return image[field.first] == field.second; });
  for (const Value& name : list_of(unwanted, "'remove_props'")) {
    changes.erase(text(name));
    if (image.find(text(name)) != nullptr) changes.set(text(name), nullptr);
  }
  node.refresh(changes.empty() ? image : node.collection.update(id, changes));
}

void validate_image(Node& node) {
  if (node.adoption() != Node::Adoption::never && node.find_existing()) return;
  if (const Source source = source_of(node); !source.url.empty()) probe(node.attempt, source.url);
}

const NodeType image_type{.kind = kinds::image,
                          .name = "image",
                          .fields = image_fields,
                          .watched = "name visibility protected min_disk min_ram"};

}  // namespace

void add_image_operations(Operations& operations) {
  operations.add("glance_plugin.image", image_type,
                 {{"create", create_image},
                  {"start", start_image},
                  {"delete", destroy},
                  {"update", update_image},
                  {"creation_validation", validate_image},
                  {"list_images", list}});
}

}  // namespace tutti::openstack
