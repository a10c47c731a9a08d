#include "workflows/builtin/availability.hpp"

#include "tests/support/catch.hpp"

namespace tutti {
namespace {

std::string refusal(const Strings& active, const StateCounts& states, const char* task = "") {
  return why_unavailable(
      {}, {.task = task, .availability_rules = {{"node_instances_active", active}}}, states);
}

TEST_CASE("availability follows the states of the instances") {
  const Strings install{"none", "partial"};
  const Strings uninstall{"all", "partial"};

  CHECK(refusal(install, {{"uninitialized", 2}}).empty());
  CHECK(refusal(install, {{"started", 1}, {"deleted", 1}}).empty());
  CHECK(refusal(install, {{"started", 2}}) == "every node instance is already started");

  CHECK(refusal(uninstall, {{"creating", 1}, {"uninitialized", 1}}).empty());
  CHECK(refusal(uninstall, {{"deleted", 1}, {"uninitialized", 1}}) ==
        "the deployment is not installed");
  CHECK(refusal({"all"}, {{"started", 2}, {"starting", 1}}) == "2 of 3 node instances are started");

  CHECK(refusal(install, {}).empty());
  CHECK(refusal(uninstall, {}).empty());
}

TEST_CASE("start is available after stop, which changes no state") {
  CHECK(refusal({"none", "partial"}, {{"started", 2}}, "cloudify.plugins.workflows.start").empty());
}

TEST_CASE("a workflow can be switched off, or need a type of node") {
  CHECK_THAT(why_unavailable({}, {.availability_rules = {{"available", false}}}, {}),
             mentions("switched it off"));

  const Workflow workflow{.availability_rules = {{"node_types_required", Strings{"Host"}}}};
  Plan plan;
  CHECK(why_unavailable(plan, workflow, {}) == "it needs a node of type Host");
  plan.nodes["vm"].type_hierarchy = {"Root", "Host", "Server"};
  CHECK(why_unavailable(plan, workflow, {}).empty());
}

}  // namespace
}  // namespace tutti
