#include <utility>

#include "workflows/builtin/selection.hpp"
#include "workflows/builtin/workflows.hpp"
#include "workflows/graph/deployment_operation.hpp"

namespace tutti::builtin {
namespace {

TaskGraph install_selected(const Progress& progress) {
  return bring_up(progress.topology(), selected(progress));
}

TaskGraph uninstall_selected(const Progress& progress) {
  return take_down(progress.topology(), selected(progress), progress.lifecycle().uninstall,
                   OnFailure::ignore_if(progress.arguments().flag("ignore_failure")));
}

TaskGraph uninstall_children_if_asked(const Progress& progress) {
  if (!progress.arguments().flag("recursive")) return {};
  return {Task{.kind = Task::Kind::operation, .name = uninstall_children_task}};
}

void choose_unfinished(Progress& progress) {
  check_filters(progress);
  InstanceIds unfinished = selected(progress);
  std::erase_if(unfinished, [&progress](const std::string& id) {
    return !progress.lifecycle().rollback.contains(progress.topology().at(id).state);
  });
  progress.note_ids("unfinished", unfinished);
  progress.notes().set("full", progress.arguments().flag("full_rollback"));
}

TaskGraph undo_unfinished(const Progress& progress) {
  const Topology& topology = progress.topology();
  const InstanceIds unfinished = progress.noted_ids("unfinished");
  return build_graph(topology, Order::sources_first, [&](Sequence& sequence) {
    const Instance& instance = sequence.instance();
    if (unfinished.contains(instance.id)) {
      sequence.follow(sequence.lifecycle().rollback.at(instance.state), OnFailure::ignore_if(true));
    } else {
      unlink_from(sequence, topology, unfinished);
    }
  });
}

TaskGraph uninstall_all_if_asked(const Progress& progress) {
  if (!progress.notes().get("full").truthy()) return {};
  const Topology& topology = progress.topology();
  return take_down(topology, all_instances(topology), progress.lifecycle().uninstall, {});
}

}  // namespace

Phases install() {
  return {{.name = "install",
           .prepare = check_filters,
           .build = install_selected,
           .retry = Phase::Retry::from_scratch}};
}

Phases uninstall() {
  return {{.name = "uninstall children",
           .prepare = check_filters,
           .build = uninstall_children_if_asked},
          {.name = "uninstall", .build = uninstall_selected, .retry = Phase::Retry::again}};
}

Phases reinstall() {
  Phases phases{uninstall().back(), install().front()};
  std::swap(phases.front().prepare, phases.back().prepare);  // The filters are checked first.
  return phases;
}

Phases rollback() {
  return {{.name = "rollback", .prepare = choose_unfinished, .build = undo_unfinished},
          {.name = "uninstall", .build = uninstall_all_if_asked, .retry = Phase::Retry::again}};
}

}  // namespace tutti::builtin
