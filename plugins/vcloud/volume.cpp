#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "plugins/vcloud/operations.hpp"
#include "plugins/vcloud/vapp.hpp"

namespace tutti::vcloud {
namespace {

constexpr Range sizes_in_mb{1, 1U << 30};

class Disk final : public Entity {
 public:
  Disk(Director& director, Node volume)
      : Entity{director, std::move(volume), "disk", "vcloud_disk_name"} {}

 private:
  std::string wanted_name() override {
    return node_.properties["volume"].text("name", node_.instance.id());
  }
  [[nodiscard]] bool has_unique_name() const override { return false; }

  References listed() override {
    return references(director_.vdc().all("ResourceEntities/ResourceEntity"), "disk");
  }

  Request creation(const std::string& description) override {
    const Fields volume = node_.properties["volume"];
    const std::optional<std::uint32_t> megabytes = volume.number("size", sizes_in_mb);
    if (!megabytes) volume.refuse("size", "is required, in MB");
    const Xml body = Xml::document("DiskCreateParams");
    const Xml disk = body.add("Disk");
    disk.set_attribute("name", wanted_name());
    if (director_.session().api_version() >= 3300) {
      disk.set_attribute("sizeMb", std::to_string(*megabytes));
    } else {
      disk.set_attribute("size", std::to_string(std::uint64_t{*megabytes} << 20));
    }
    disk.add_text("Description", description);
    const char* type = "diskCreateParams";
    return {"POST", link(director_.vdc(), "add", type), media_type(type), body};
  }

  Request deletion(const Xml& disk) override { return {"DELETE", disk.attribute("href")}; }
};

/// Blueprints write the relationship in both directions.
struct Ends {
  Node volume;
  Node server;

  static Ends of(cloud::Attempt& attempt) {
    const Node source = Node::source(attempt);
    const Node target = Node::target(attempt);
    return target.is_a("Volume") ? Ends{target, source} : Ends{source, target};
  }
};

void set_attached(Director& director, Disk& disk, VApp& vapp, bool attached) {
  const std::string verb =
      attached ? "attach the " + disk.name() + " to" : "detach the " + disk.name() + " from";
  vapp.change(verb, [&](const Xml& now) -> std::optional<Request> {
    const Xml vm = first_vm(now);
    const Xml current = disk.require();
    director.await_idle(current);
    const std::string href = current.attribute("href");
    const References users = references(director.get(href + "/attachedVms").all("VmReference"));
    const auto is_vm = [&](const Reference& user) {
      return id_of(user.href) == id_of(vm.attribute("href"));
    };
    if (std::ranges::any_of(users, is_vm) == attached) return std::nullopt;

    const Xml body = Xml::document("DiskAttachOrDetachParams");
    body.add("Disk").set_attribute("href", href).set_attribute("type", media_type("disk"));
    return Request{"POST", link(vm, attached ? "disk:attach" : "disk:detach"),
                   media_type("diskAttachOrDetachParams"), body};
  });
}

/// A disk that appears during a guest's first boot can upset it.
void let_guest_boot(cloud::Attempt& attempt, const Node& volume) {
  const std::chrono::seconds delay{
      volume.properties["volume"].number("attach_delay", {0, 1200}).value_or(0)};
  if (delay == Duration::zero()) return;
  const auto now = [] { return current_time().time_since_epoch(); };
  const Duration since{attempt.once("delay", [&] { return now().count(); }).as_integer()};
  if (now() - since < delay) attempt.wait_for("the guest to boot", task_pace);
}

}  // namespace

void validate_volume(Director& director) {
  Disk{director, Node::self(director.attempt)}.validate();
}

void create_volume(Director& director) {
  Disk{director, Node::self(director.attempt)}.create();
}

void delete_volume(Director& director) {
  Disk{director, Node::self(director.attempt)}.destroy();
}

void check_volume(Director& director) {
  std::ignore = Disk{director, Node::self(director.attempt)}.require();
}

void attach_volume(Director& director) {
  const Ends ends = Ends::of(director.attempt);
  let_guest_boot(director.attempt, ends.volume);
  Disk disk{director, ends.volume};
  VApp vapp{director, ends.server};
  set_attached(director, disk, vapp, true);
}

void detach_volume(Director& director) {
  const Ends ends = Ends::of(director.attempt);
  Disk disk{director, ends.volume};
  VApp vapp{director, ends.server};
  if (disk.find() && vapp.find()["Children/Vm"]) set_attached(director, disk, vapp, false);
}

}  // namespace tutti::vcloud
