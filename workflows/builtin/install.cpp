#include "workflows/builtin/debts.hpp"
#include "workflows/builtin/selection.hpp"
#include "workflows/builtin/workflows.hpp"
#include "workflows/graph/deployment_operation.hpp"

namespace tutti::builtin {
namespace {

void prepare_install(Progress& progress) {
  prepare_to_bring_up(progress, selected(progress));
}

void check_and_prepare_install(Progress& progress) {
  check_filters(progress);
  prepare_install(progress);
}

TaskGraph install_selected(const Progress& progress) {
  return bring_up(progress.topology(), selected(progress));
}

void record_install(Progress& progress, const StageResult& stage) {
  record_bringing_up(progress, stage, selected(progress));
}

void prepare_uninstall(Progress& progress) {
  prepare_to_take_down(progress, selected(progress));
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
  owe_links_to(progress, unfinished);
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

void prepare_full_rollback(Progress& progress) {
  if (!progress.notes().get("full").truthy()) return;
  prepare_to_take_down(progress, all_instances(progress.topology()));
}

TaskGraph uninstall_all_if_asked(const Progress& progress) {
  if (!progress.notes().get("full").truthy()) return {};
  const Topology& topology = progress.topology();
  return take_down(topology, all_instances(topology), progress.lifecycle().uninstall, {});
}

}  // namespace

Phases install() {
  return {{.name = "install",
           .prepare = check_and_prepare_install,
           .build = install_selected,
           .record = record_install,
           .retry = Phase::Retry::from_scratch}};
}

Phases uninstall() {
  return {{.name = "uninstall children",
           .prepare = check_filters,
           .build = uninstall_children_if_asked},
          {.name = "uninstall",
           .prepare = prepare_uninstall,
           .build = uninstall_selected,
           .retry = Phase::Retry::again}};
}

Phases reinstall() {
  Phases phases{{.name = "check the filters", .prepare = check_filters},
                uninstall().back(),
                install().front()};
  phases.back().prepare = prepare_install;
  return phases;
}

Phases rollback() {
  return {{.name = "rollback", .prepare = choose_unfinished, .build = undo_unfinished},
          {.name = "uninstall",
           .prepare = prepare_full_rollback,
           .build = uninstall_all_if_asked,
           .retry = Phase::Retry::again}};
}

}  // namespace tutti::builtin
