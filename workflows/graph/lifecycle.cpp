#include "workflows/graph/lifecycle.hpp"

#include <algorithm>
#include <initializer_list>

namespace tutti {
namespace {

using On = LifecycleStep::On;

std::string cloudify(const std::string& operation) {
  return "cloudify.interfaces." + operation;
}

LifecycleStep state(const char* name) {
  return {.state_after = name};
}

LifecycleStep run(const char* operation, const char* before = "", const char* after = "") {
  return {.operation = cloudify(operation), .state_before = before, .state_after = after};
}

LifecycleStep run_on(On on, const char* operation) {
  return {.operation = cloudify(operation), .on = on};
}

struct Section {
  Strings skipped_in;
  LifecycleSteps steps;
};

LifecycleSteps concatenate(std::initializer_list<Section> sections) {
  LifecycleSteps steps;
  for (const Section& section : sections) {
    for (const LifecycleStep& step : section.steps) {
      steps.push_back(step);
      steps.back().skipped_in = section.skipped_in;
    }
  }
  return steps;
}

LifecycleSteps cloudify_install() {
  return concatenate({
      {{"creating", "created", "configuring", "configured", "starting", "started"},
       {state("initializing"), run("validation.create"), run("lifecycle.precreate")}},
      {{"created", "configuring", "configured", "starting", "started"},
       {run("lifecycle.create", "creating", "created")}},
      {{"configured", "starting", "started"},
       {run_on(On::links, "relationship_lifecycle.preconfigure"),
        run("lifecycle.configure", "configuring", "configured")}},
      {{"started"},
       {run_on(On::links, "relationship_lifecycle.postconfigure"),
        run("lifecycle.start", "starting"),
        {.operation = cloudify("host.get_state"), .on = On::host, .until_truthy = true},
        run_on(On::host, "monitoring_agent.install"),
        run_on(On::host, "monitoring_agent.start"),
        run("lifecycle.poststart"),
        run("monitoring.start"),
        run_on(On::links, "relationship_lifecycle.establish"),
        state("started")}},
  });
}

Lifecycle cloudify_lifecycle() {
  const LifecycleSteps stop{state("stopping"),
                            run("validation.delete"),
                            run("monitoring.stop"),
                            run("lifecycle.prestop"),
                            run_on(On::host, "monitoring_agent.stop"),
                            run_on(On::host, "monitoring_agent.uninstall"),
                            run("lifecycle.stop")};
  const LifecycleSteps remove{run_on(On::links_in_reverse, "relationship_lifecycle.unlink"),
                              run("lifecycle.delete", "deleting"), run("lifecycle.postdelete")};
  const auto take_down = [&stop, &remove](const Strings& not_running) {
    return concatenate({{not_running, stop},
                        {{"uninitialized", "deleting", "deleted"}, {state("stopped")}},
                        {{"uninitialized", "deleted"}, remove},
                        {{"deleted"}, {state("deleted")}}});
  };
  const LifecycleSteps undo_create = concatenate({{{}, remove}, {{}, {state("uninitialized")}}});
  const LifecycleSteps undo_start = concatenate({{{}, stop}, {{}, {state("configured")}}});
  const std::string prefix = cloudify("lifecycle.");

  return {
      .install = cloudify_install(),
      .uninstall = take_down({"uninitialized", "configured", "stopped", "deleting", "deleted"}),
      .discard = take_down({"uninitialized", "initializing", "creating", "created", "configuring",
                            "configured", "stopped", "deleting", "deleted"}),
      .rollback = {{"creating", undo_create},
                   {"configuring", undo_create},
                   {"starting", undo_start}},
      .heal = {.operations = {prefix + "preheal", prefix + "heal", prefix + "postheal"},
               .essential = {prefix + "heal"}},
      .update = {.operations = {prefix + "preupdate", prefix + "update", prefix + "postupdate",
                                prefix + "update_config", prefix + "update_apply",
                                prefix + "update_postapply"},
                 .essential = {prefix + "update", prefix + "update_config",
                               prefix + "update_apply"}},
      .check_status = cloudify("validation.check_status"),
      .check_drift = prefix + "check_drift",
      .establish = {cloudify("relationship_lifecycle.establish")},
      .unlink = {cloudify("relationship_lifecycle.unlink")},
      .update_link = cloudify("relationship_lifecycle.update"),
      .check_link_drift = cloudify("relationship_lifecycle.check_drift"),
      .prefix = prefix,
  };
}

LifecycleStep standard(const char* operation, const char* before, const char* after = "") {
  return {std::string{"Standard."} + operation, On::node, before, after};
}

LifecycleStep configure(On on, const char* operation) {
  return {std::string{"Configure."} + operation, on};
}

/// `link` and `unlink` are aiorchestra's: they pass a target's data to a source that is not there.
Lifecycle tosca_lifecycle() {
  const Strings not_running{"uninitialized", "creating", "created",  "configuring",
                            "configured",    "stopped",  "deleting", "deleted"};
  const LifecycleSteps disconnect{configure(On::links_in_reverse, "remove_target"),
                                  configure(On::links_in_reverse, "remove_source")};
  const LifecycleSteps stop{standard("stop", "", "configured")};
  const LifecycleSteps remove{standard("delete", "deleting"),
                              configure(On::links_in_reverse, "unlink")};
  const LifecycleSteps uninstall =
      concatenate({{not_running, {state("stopping")}},
                   {{"uninitialized", "creating", "deleting", "deleted"}, disconnect},
                   {not_running, stop},
                   {{"uninitialized", "deleted"}, remove},
                   {{"deleted"}, {state("deleted")}}});
  const LifecycleSteps undo_create = concatenate({{{}, remove}, {{}, {state("uninitialized")}}});
  return {
      .install = concatenate({
          {{"created", "configuring", "configured", "starting", "started", "stopped"},
           {configure(On::links, "link"), standard("create", "creating", "created")}},
          {{"configured", "starting", "started", "stopped"},
           {configure(On::relationships, "pre_configure_source"),
            configure(On::incoming, "pre_configure_target"),
            standard("configure", "configuring", "configured")}},
          {{"starting", "started", "stopped"},
           {configure(On::relationships, "post_configure_source"),
            configure(On::incoming, "post_configure_target")}},
          {{"started"},
           {standard("start", "starting"), configure(On::links, "add_target"),
            configure(On::links, "add_source"), state("started")}},
      }),
      .uninstall = uninstall,
      .discard = uninstall,
      .rollback = {{"creating", undo_create},
                   {"configuring", undo_create},
                   {"starting",
                    concatenate({{{}, disconnect}, {{}, stop}, {{}, {state("configured")}}})}},
      .establish = {"Configure.link", "Configure.add_target", "Configure.add_source",
                    "Configure.target_changed"},
      .unlink = {"Configure.remove_target", "Configure.remove_source"},
      .prefix = "Standard.",
  };
}

}  // namespace

bool Remedy::is_offered_by(const Node& node) const {
  return std::ranges::any_of(
      essential, [&node](const std::string& name) { return node.operations.contains(name); });
}

const Lifecycle& lifecycle_of(const Plan& plan) {
  static const OrderedMap<Lifecycle> tables{{"", cloudify_lifecycle()},
                                            {"tosca", tosca_lifecycle()}};
  return tables.at(plan.lifecycle);
}

bool is_started(const Instance& instance) {
  return instance.state == "started";
}

bool is_present(const Instance& instance) {
  return instance.state != "uninitialized" && instance.state != "deleted";
}

}  // namespace tutti
