#include "workflows/builtin/debts.hpp"

#include <algorithm>

#include "workflows/builtin/checks.hpp"
#include "workflows/builtin/layout.hpp"
#include "workflows/builtin/outcomes.hpp"
#include "workflows/builtin/update_changes.hpp"
#include "workflows/graph/topology_edit.hpp"

namespace tutti {
namespace {

constexpr const char* install_key = "pending_install";
constexpr const char* links_key = "pending_links";

bool has_establish(const Topology& topology, const Instance& source, const Link& link) {
  return std::ranges::any_of(lifecycle_of(topology.plan()).establish, [&](const std::string& name) {
    return implements(topology.relationship_of(source, link), name);
  });
}

/// Strikes out the `paid` links, and those that are gone or have nothing to run.
void settle_links(InstanceEdits& edits, const Topology& topology, const Instance& source,
                  const LinkFilter& paid) {
  const Value* owed = source.system_properties.find(links_key);
  if (owed == nullptr) return;
  edits[source.id].system_properties.erase(links_key);
  for (const Link& link : source.links) {
    if (paid(link) || !has_establish(topology, source, link)) continue;
    const std::string name = link_name(topology, source, link);
    if (owed->find(name) != nullptr) owe_link(edits[source.id], name);
  }
}

}  // namespace

bool is_owed_install(const Instance& instance) {
  return !is_started(instance) && instance.system_properties.contains(install_key);
}

void owe_install(Instance& instance) {
  instance.system_properties.set(install_key, true);
}

void owe_link(Instance& source, const std::string& link_name) {
  Value& owed = source.system_properties[links_key];
  if (!owed.is_map()) owed = Map{};
  owed.as_map().set(link_name, true);
}

void owe_links_to(Progress& progress, const InstanceIds& targets) {
  const Topology& topology = progress.topology();
  InstanceEdits edits{topology};
  for (const Instance& source : topology.instances()) {
    if (!is_started(source) || targets.contains(source.id)) continue;
    for (const Link& link : source.links) {
      if (targets.contains(link.target) && has_establish(topology, source, link)) {
        owe_link(edits[source.id], link_name(topology, source, link));
      }
    }
  }
  progress.change(edits.change());
}

TopologyChange without_debts(const Topology& topology, const InstanceIds& ids) {
  InstanceEdits edits{topology};
  for (const Instance& instance : topology.instances()) {
    if (instance.system_properties.empty() || !ids.contains(instance.id)) continue;
    for (const char* key : {install_key, links_key})
      edits[instance.id].system_properties.erase(key);
  }
  return edits.change();
}

void prepare_to_take_down(Progress& progress, const InstanceIds& going) {
  progress.change(without_debts(progress.topology(), going));
  owe_links_to(progress, going);
}

void forget_lost_links(Progress& progress) {
  const Topology& topology = progress.topology();
  InstanceEdits edits{topology};
  for (const Instance& source : topology.instances()) {
    settle_links(edits, topology, source, [](const Link&) { return false; });
  }
  progress.change(edits.change());
}

void establish_owed_links(Sequence& sequence, const Topology& topology, const LinkFilter& due) {
  const Value& owed = sequence.instance().system_properties.get(links_key);
  if (owed.is_null()) return;
  sequence.establish([&](const Link& link) {
    return due(link) && owed.find(link_name(topology, sequence.instance(), link)) != nullptr;
  });
}

void prepare_to_bring_up(Progress& progress, const InstanceIds& chosen) {
  InstanceEdits edits{progress.topology()};
  for (const Instance& instance : progress.topology().instances()) {
    if (is_started(instance) || instance.system_properties.empty()) continue;
    if (!chosen.contains(instance.id)) continue;
    // Its install establishes every link, and what is made anew has not drifted.
    edits[instance.id].system_properties.erase(links_key);
    if (!is_present(instance)) forget_checks(edits[instance.id]);
  }
  progress.change(edits.change());
  owe_links_to(progress, chosen);
}

TaskGraph bring_up(const Topology& topology, const InstanceIds& chosen) {
  return build_graph(topology, Order::targets_first, [&](Sequence& sequence) {
    const bool is_chosen = chosen.contains(sequence.instance().id);
    if (is_chosen) sequence.follow(sequence.lifecycle().install);
    if (!is_started(sequence.instance())) return;
    establish_owed_links(sequence, topology, [&](const Link& link) {
      return chosen.contains(link.target) || (is_chosen && is_started(topology.at(link.target)));
    });
  });
}

void record_bringing_up(Progress& progress, const StageResult& stage, const InstanceIds& chosen) {
  const Topology& topology = progress.topology();
  const OrderedMap<InstanceOutcome> outcomes = outcomes_of(stage);
  InstanceEdits edits{topology};
  for (const Instance& instance : topology.instances()) {
    if (!is_started(instance) || !outcomes.get(instance.id).finished) continue;
    if (instance.system_properties.contains(install_key)) {
      edits[instance.id].system_properties.erase(install_key);
    }
    settle_links(edits, topology, instance, [&](const Link& link) {
      return is_started(topology.at(link.target)) &&
             (chosen.contains(instance.id) || chosen.contains(link.target));
    });
  }
  progress.change(edits.change());
}

}  // namespace tutti
