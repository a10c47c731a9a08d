#include "workflows/builtin/heal.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/some_of.hpp"
#include "workflows/builtin/checks.hpp"
#include "workflows/builtin/debts.hpp"
#include "workflows/builtin/outcomes.hpp"
#include "workflows/builtin/selection.hpp"
#include "workflows/builtin/workflows.hpp"
#include "workflows/graph/topology_edit.hpp"

namespace tutti {
namespace {

struct HealOptions {
  Strings named;
  bool ignore_failure;
  bool check_status;
  bool allow_reinstall;
  bool force_reinstall;

  explicit HealOptions(const Progress& progress)
      : named{instance_ids(progress, "node_instance_id")},
        ignore_failure{progress.arguments().flag("ignore_failure", true)},
        check_status{progress.arguments().flag("check_status", true)},
        allow_reinstall{progress.arguments().flag("allow_reinstall", true)},
        force_reinstall{progress.arguments().flag("force_reinstall")} {
    if (force_reinstall && !allow_reinstall) {
      throw invalid("parameter 'force_reinstall' contradicts allow_reinstall: false");
    }
  }
};

InstanceIds scope_of(const Progress& progress) {
  const Topology& topology = progress.topology();
  const HealOptions options{progress};
  if (options.named.empty()) return all_instances(topology);
  InstanceIds hosts;
  for (const std::string& id : options.named) hosts.insert(topology.at(id).host.value_or(id));
  return with_contents(topology, std::move(hosts));
}

TaskGraph check_scope(const Progress& progress) {
  const HealOptions options{progress};
  if (options.force_reinstall || !options.check_status) return {};
  InstanceIds running = scope_of(progress);
  std::erase_if(running, [&](const auto& id) { return !is_started(progress.topology().at(id)); });
  return status_checks(progress.topology(), running, Order::none, go_on_at_once);
}

bool is_healthy(const Progress& progress, const HealOptions& options, const Instance& instance) {
  const bool has_check =
      progress.topology().node_of(instance).operations.contains(progress.lifecycle().check_status);
  // Naming an instance says that something is wrong; otherwise there must be a sign of it.
  const bool presumed_healthy = options.named.empty();
  if (!is_started(instance)) return presumed_healthy && !is_present(instance) && !has_check;
  // The record that an earlier heal left says nothing about now.
  if (options.check_status && !has_check) return presumed_healthy;
  return last_status(instance).value_or(presumed_healthy);
}

void refuse_forbidden_reinstall(Progress& progress, std::string_view why) {
  const Value& marked = progress.notes().get("reinstall");
  if (!marked.truthy() || HealOptions{progress}.allow_reinstall) return;
  progress.give_up(
      fmt::format("{} {}, and allow_reinstall is false", why, some_of(marked.as_strings(), 10)));
}

/// Nothing is installed on what is absent. What such an instance has made is still taken down.
void leave_out_unsupported(Progress& progress) {
  const Topology& topology = progress.topology();
  InstanceIds marked = progress.noted_ids("reinstall");
  progress.note_ids("unsupported", with_contents(topology, unsupported_among(topology, marked)));
  const Strings unsupported = progress.notes().at("unsupported").as_strings();
  if (unsupported.empty()) return;
  for (const std::string& id : unsupported) {
    if (!is_present(topology.at(id))) marked.erase(id);
  }
  progress.note_ids("reinstall", marked);
  progress.warn(fmt::format("left for install, for lack of a started dependency: {}",
                            some_of(unsupported, 10)));
}

InstanceIds to_install(const Progress& progress) {
  InstanceIds ids = progress.noted_ids("reinstall");
  for (const std::string& id : progress.noted_ids("unsupported")) ids.erase(id);
  return ids;
}

void diagnose(Progress& progress) {
  const HealOptions options{progress};
  InstanceIds scope = scope_of(progress);
  if (options.force_reinstall) {
    mark_for_reinstall(progress, scope);
  } else {
    std::erase_if(scope, [&](const std::string& id) {
      return is_healthy(progress, options, progress.topology().at(id));
    });
    triage(progress, scope);
  }
  leave_out_unsupported(progress);
  refuse_forbidden_reinstall(progress, "only a reinstall can heal");
}

TaskGraph run_heal_operations(const Progress& progress) {
  const InstanceIds curable = progress.noted_ids("curable");
  return build_graph(progress.topology(), Order::targets_first, [&curable](Sequence& sequence) {
    if (curable.contains(sequence.instance().id)) {
      sequence.run_until_failure(sequence.lifecycle().heal.operations, go_on_after_retries);
    }
  });
}

void record_cures(Progress& progress, const StageResult& stage) {
  InstanceEdits edits{progress.topology()};
  InstanceIds uncured;
  for (const auto& [id, outcome] : outcomes_of(stage)) {
    if (outcome.tolerated_failure) {
      uncured.insert(id);
    } else if (outcome.finished) {
      note_healthy(edits[id], progress.now());
    }
  }
  progress.change(edits.change());
  mark_for_reinstall(progress, uncured);
}

void prepare_uninstall(Progress& progress) {
  refuse_forbidden_reinstall(progress, "the heal operations failed for");
  if (!progress.reason_to_give_up().empty()) return;
  prepare_to_take_down(progress, progress.noted_ids("reinstall"));
}

TaskGraph uninstall_marked(const Progress& progress) {
  return take_down(progress.topology(), progress.noted_ids("reinstall"),
                   progress.lifecycle().uninstall,
                   OnFailure::ignore_if(HealOptions{progress}.ignore_failure));
}

void prepare_install(Progress& progress) {
  prepare_to_bring_up(progress, to_install(progress));
}

TaskGraph install_marked(const Progress& progress) {
  return bring_up(progress.topology(), to_install(progress));
}

void record_install(Progress& progress, const StageResult& stage) {
  record_bringing_up(progress, stage, to_install(progress));
}

}  // namespace

void mark_for_reinstall(Progress& progress, const InstanceIds& ids) {
  InstanceIds marked = progress.noted_ids("reinstall");
  marked.insert(ids.begin(), ids.end());
  progress.note_ids("reinstall", marked);
}

void triage(Progress& progress, const InstanceIds& unhealthy) {
  const Topology& topology = progress.topology();
  InstanceIds incurable = unhealthy;
  std::erase_if(incurable, [&](const std::string& id) {
    const Instance& instance = topology.at(id);
    return is_started(instance) &&
           progress.lifecycle().heal.is_offered_by(topology.node_of(instance));
  });
  incurable = with_contents(topology, std::move(incurable));
  InstanceIds curable = unhealthy;
  std::erase_if(curable, [&incurable](const std::string& id) { return incurable.contains(id); });
  mark_for_reinstall(progress, incurable);
  progress.note_ids("curable", curable);
}

Phase heal_in_place(void (*prepare)(Progress&)) {
  return {.name = "heal", .prepare = prepare, .build = run_heal_operations, .record = record_cures};
}

Phases builtin::heal() {
  return {{.name = "check status", .build = check_scope, .record = record_checks},
          heal_in_place(diagnose),
          {.name = "uninstall",
           .prepare = prepare_uninstall,
           .build = uninstall_marked,
           .retry = Phase::Retry::again},
          {.name = "install",
           .prepare = prepare_install,
           .build = install_marked,
           .record = record_install,
           .retry = Phase::Retry::from_scratch}};
}

}  // namespace tutti
