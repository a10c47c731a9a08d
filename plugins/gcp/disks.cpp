#include "plugins/gcp/names.hpp"
#include "plugins/gcp/operations.hpp"
#include "plugins/gcp/resources.hpp"

namespace tutti::gcp {
namespace {

/// Set on a volume whose relationship has no `unlink` to detach it.
constexpr const char* attached_to = "gcp_attached_to";

/// The ends of a relationship between a machine and a volume, which may point either way.
struct Ends {
  explicit Ends(const cloud::Attempt& attempt)
      : starts_at_machine{is_a(attempt.source(), "Instance") || is_a(attempt.target(), "Volume")},
        machine{starts_at_machine ? attempt.source() : attempt.target()},
        volume{starts_at_machine ? attempt.target() : attempt.source()} {}

  /// The input `key`, whose default is the name of the volume's end when the link is turned round.
  [[nodiscard]] std::string name(const Options& inputs, std::string_view key,
                                 InstanceContext& meant) const {
    const std::string given = inputs.text(key);
    const std::string other = state_of(&meant == &machine ? volume : machine).text("gcp_name");
    return given.empty() || (starts_at_machine && given == other) ? state_of(meant).text("gcp_name")
                                                                  : given;
  }

  /// Empty if the machine was never made.
  [[nodiscard]] std::string machine_path(Step& step) const {
    const std::string given = name(step.inputs, "instance_name", machine);
    if (given.empty()) return {};
    return step.zonal(step.zone_of(machine), "instances/" + normal_name(given));
  }

  bool starts_at_machine;
  InstanceContext& machine;
  InstanceContext& volume;
};

Options disk_of(InstanceContext& volume) {
  const Options state = state_of(volume);
  if (!state.has("gcp_disk")) cloud::refuse("'" + volume.node().name + "' has no disk yet");
  return state.block("gcp_disk");
}

void attach(Step& step, const std::string& machine, const Options& disk) {
  if (machine.empty()) step.inputs.refuse("instance_name", "is required");
  const std::string source = disk.required("source");
  for (const Value& present : items_of(step.compute().get(machine)["disks"])) {
    if (within_project(Options{present}.text("source")) == within_project(source)) return;
  }
  step.compute().call(machine, "attachDisk", disk.all());
}

/// `name` is the disk's or its device's.
void detach(Step& step, const std::string& machine, const std::string& name) {
  if (machine.empty() || name.empty()) return;
  for (const Value& each : items_of(step.compute().find(machine).value_or(Value{})["disks"])) {
    const Options present{each};
    const std::string device = present.text("deviceName");
    if (device != name && last_part(present.text("source")) != name) continue;
    step.compute().call(machine, "detachDisk?deviceName=" + url_encode(device));
  }
}

Map disk_body(Step& step) {
  Map body;
  if (step.inputs.has("size")) body.set("sizeGb", step.inputs.text("size"));
  if (step.inputs.has("image")) body.set("sourceImage", step.reference("image", "images"));
  return body;
}

Map attachment(const Value& disk) {
  return {{"gcp_disk", Map{{"deviceName", disk["name"]},
                           {"source", disk["selfLink"]},
                           {"mode", "READ_WRITE"},
                           {"boot", false},
                           {"autoDelete", false}}}};
}

}  // namespace

void create_disk(Step& step) {
  provide(step, {.collection = step.zonal(step.zone_of(step.context.instance()), "disks"),
                 .body = [&] { return disk_body(step); },
                 .properties = attachment});
}

void delete_disk(Step& step) {
  const Options state = state_of(step.context.instance());
  detach(step, state.text(attached_to), state.text("gcp_name"));
  delete_resources(step);
}

void add_boot_disk(Step& step) {
  const Ends ends{step.attempt};
  if (ends.starts_at_machine) {
    Map disk = disk_of(ends.volume).all();
    disk.set("boot", true);
    ends.machine.change_runtime_property({"gcp_disk"}, disk);
    return;
  }
  // A volume contained in a machine comes after it, too late to boot it.
  const std::string machine = ends.machine_path(step);
  ends.volume.change_runtime_property({attached_to}, machine);
  attach(step, machine, disk_of(ends.volume));
}

void attach_disk(Step& step) {
  const Ends ends{step.attempt};
  // Turned round, the input's default is the machine's own boot disk, if it has one.
  const bool is_given =
      step.inputs.has("disk") && step.inputs["disk"] != state_of(ends.machine)["gcp_disk"];
  attach(step, ends.machine_path(step),
         is_given ? step.inputs.block("disk") : disk_of(ends.volume));
}

void detach_disk(Step& step) {
  const Ends ends{step.attempt};
  detach(step, ends.machine_path(step), ends.name(step.inputs, "disk_name", ends.volume));
}

}  // namespace tutti::gcp
