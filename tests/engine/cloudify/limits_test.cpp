#include <string>

#include "tests/engine/workspace.hpp"
#include "tests/support/catch.hpp"

namespace tutti {
namespace {

using testing::lines;
using testing::Workspace;

TEST_CASE("imports are limited in number") {
  const Workspace space;
  space.write("a.yaml", "{}");
  CHECK(space.plan("imports:\n" + lines(1000, "- n#--a.yaml")).namespaces.size() == 1000);
  CHECK_THROWS_WITH(space.plan("imports:\n" + lines(1001, "- n#--a.yaml")),
                    mentions("limit of 1000 imports"));
}

TEST_CASE("types and groups are limited in depth") {
  const Workspace space;
  CHECK(space.parse("node_types:\n  t0: {}\n" + lines(99, "  t#: {derived_from: t^}")).plan);
  CHECK_THROWS_WITH(space.plan("node_types:\n  t0: {}\n" + lines(100, "  t#: {derived_from: t^}")),
                    mentions("limit of 100 levels"));
  CHECK_THROWS_WITH(
      space.plan("data_types:\n  t0: {}\n" + lines(100, "  t#: {properties: {p: {type: t^}}}")),
      mentions("limit of 100 levels"));
  CHECK_THROWS_WITH(
      space.plan("node_types: {t: {}}\nnode_templates: {g0: {type: t}}\ngroups:\n" +
                 lines(101, "  g#: {members: [g^]}") + "policies:\n" +
                 lines(101, "  p#: {type: cloudify.policies.scaling, targets: [g#]}")),
      mentions("limit of 100 levels"));
}

TEST_CASE("defaults cannot multiply a short blueprint beyond the limit") {
  CHECK_THROWS_WITH(
      Workspace{}.plan("data_types:\n  t0: {properties: {p: {default: " + std::string(10'000, 'x') +
                       "}}}\n" + lines(60, "  t#: {properties: {a: {type: t^}, b: {type: t^}}}")),
      mentions("more than the limit of 5000000 values"));
}

TEST_CASE("a long cycle is shown by its ends") {
  const Diagnostics found =
      Workspace{}
          .parse(
              "imports: [cloudify/types/types.yaml]\nnode_types: {t: {}}\n"
              "relationships: {r: {derived_from: cloudify.relationships.depends_on}}\n"
              "node_templates:\n  n0: {type: t, relationships: [{type: r, target: n2000}]}\n" +
              lines(2000, "  n#: {type: t, relationships: [{type: r, target: n^}]}"))
          .diagnostics;
  REQUIRE(found.size() == 1);
  CHECK_THAT(found[0].message, mentions("n1951 -> (1950 more) -> n0"));
  CHECK(found[0].notes.back().message == "'n1' depends on 'n0'");
}

TEST_CASE("a flood of errors is cut short") {
  const Diagnostics found =
      Workspace{}.parse("node_templates:\n" + lines(500, "  n#: {type: t}")).diagnostics;
  REQUIRE(found.size() == 101);
  CHECK(found.back().message == "stopped after 100 errors");
}

}  // namespace
}  // namespace tutti
