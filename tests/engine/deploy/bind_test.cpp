#include "engine/deploy/bind.hpp"

#include <fmt/format.h>

#include "tests/engine/plans.hpp"
#include "tests/support/catch.hpp"

namespace tutti::testing {
namespace {

Rejection refusal(const Plan& plan, std::string_view inputs = "{}",
                  const BindOptions& options = {}) {
  return rejection_of([&] { (void)bind_inputs(plan, yaml_map(inputs), options); });
}

Plan with_inputs() {
  PlanBuilder builder;
  builder.input("port", {.type = "integer", .constraints = {{"less_than", 100}}});
  builder.input("name", {.default_value = "shop"})
      .input("note", {.type = "integer", .required = false});
  builder.input("disk", {.type = "disk"});
  builder.plan.data_types.set("limits",
                              {{"read", {.default_value = 1}}, {"write", {.default_value = 2}}});
  builder.plan.data_types.set(
      "disk", {{"size", {.type = "integer", .default_value = 10}},
               {"limits", {.type = "limits", .default_value = yaml("{read: 5, write: 2}")}}});
  return builder.plan;
}

/// Each of `length` properties refers to the next, with `expression`.
Plan chain(int length, std::string_view expression, bool backward) {
  PlanBuilder builder;
  for (int step = 0; step <= length; ++step) {
    const int number = backward ? length - step : step;
    const std::string next = fmt::format("{{get_property: [n{}, p]}}", number + 1);
    const std::string value = number == length ? "x" : fmt::format(fmt::runtime(expression), next);
    builder.node(fmt::format("n{}", number), 1, "p: " + value);
  }
  return builder.plan;
}

}  // namespace

TEST_CASE("inputs get their defaults, those of their data types included") {
  CHECK(bind_inputs(with_inputs(), yaml_map("port: 80")).input_values ==
        yaml_map(
            "{port: 80, name: shop, note: null, disk: {size: 10, limits: {read: 5, write: 2}}}"));
  const Plan bound =
      bind_inputs(with_inputs(), yaml_map("{port: 8, name: null, disk: {limits: {write: 7}}}"));
  CHECK(
      bound.input_values ==
      yaml_map("{port: 8, name: null, note: null, disk: {size: 10, limits: {read: 5, write: 7}}}"));
  CHECK(bind_inputs(with_inputs(), bound.input_values).input_values == bound.input_values);
}

TEST_CASE("a constraint that reads another input is checked, or else refused") {
  Plan plan = with_inputs();
  Value& limit = plan.inputs.at("port").constraints.front().argument;
  limit = yaml("{get_input: [disk, size]}");
  CHECK(bind_inputs(plan, yaml_map("{port: 9, disk: {}}")).input_values.at("port") == Value{9});
  CHECK_THAT(refusal(plan, "{port: 11, disk: {}}").what(), mentions("less than 10"));
  limit = yaml("{get_input: dsk}");
  CHECK_THAT(refusal(plan, "port: 1").what(),
             mentions("cannot check 'less_than'") && mentions("dsk"));
  limit = yaml("{get_secret: most}");
  CHECK_THAT(refusal(plan, "port: 1").what(), mentions("not known at deploy"));
}

TEST_CASE("refused inputs carry the REST error code of their first problem") {
  const auto [inputs, code, message] = GENERATE(table<std::string, std::string, std::string>({
      {"{}", "missing_required_deployment_input_error", "input 'port' is required"},
      {"prot: 1", "unknown_deployment_input_error", "did you mean 'port'?"},
      {"port: '80'", "deployment_creation_error", "must be of type integer, but is a string"},
      {"port: 100", "constraint_error", "must be less than 100, but is 100"},
      {"{port: 1, disk: {limits: {raed: 1}}}", "deployment_creation_error",
       "at limits, has a field 'raed'"},
  }));
  const Rejection rejection = refusal(with_inputs(), inputs);
  CHECK(rejection.code() == code);
  CHECK(rejection.diagnostics().size() == 1);
  CHECK_THAT(rejection.what(), mentions(message));
}

TEST_CASE("an input's required fields are waived by a default of use_external_resource too") {
  PlanBuilder builder;
  builder.input("disk", {.type = "disk"});
  builder.plan.data_types.set("disk",
                              {{"use_external_resource", {.default_value = true}}, {"size", {}}});
  CHECK(check_inputs(builder.plan, yaml_map("disk: {}")).empty());
  CHECK(
      check_inputs(builder.plan, yaml_map("disk: {use_external_resource: false}")).at(0).message ==
      "input 'disk' lacks the required field 'size'");
}

TEST_CASE("all problems with inputs are found in one run") {
  const std::string inputs = "{colour: red, note: x, disk: {size: big}}";
  CHECK(refusal(with_inputs(), inputs).diagnostics().size() == 4);
  CHECK(check_inputs(with_inputs(), yaml_map(inputs)).size() == 3);
}

TEST_CASE("the manager is asked about secrets and objects") {
  PlanBuilder builder;
  builder.input("secret").input("peers",
                                {.type = "list",
                                 .item_type = "node_id",
                                 .constraints = {{"deployment_id", yaml("get_input: secret")}}});
  builder.node("web", 1, "{a: {get_secret: {get_input: secret}}, b: {get_secret: [known, key]}}");
  const BindOptions options{
      .secret_exists = [](const std::string& name) { return name == "known"; },
      .object_exists =
          [](const Parameter& input, const Value& name) {
            return input.type == "node_id" && input.constraints.at(0).argument.is_string() &&
                   name == Value{"db"};
          }};
  const Plan bound = bind_inputs(builder.plan, yaml_map("{secret: known, peers: [db]}"), options);
  CHECK(bound.nodes.at("web").properties.at("a") == yaml("get_secret: known"));
  CHECK(refusal(builder.plan, "{secret: lost, peers: []}", options).code() ==
        "unknown_deployment_secret_error");
  CHECK_THAT(refusal(builder.plan, "{secret: known, peers: [db, x]}", options).what(),
             mentions("is 'x', but there is no such node_id"));
}

TEST_CASE("counts, labels, tags and settings are evaluated even when all else waits") {
  PlanBuilder builder;
  builder.input("n").node("db").node("web", yaml("get_input: n"), "{p: {get_input: n}}").to("db");
  builder.group("g", yaml("get_property: [web, p]"), {"db"});
  Plan& plan = builder.plan;
  plan.nodes.at("web").relationships[0].properties =
      yaml_map("{good: {get_input: n}, bad: {get_input: x}}");
  plan.labels.set("l", yaml("[{string_split: [a-b, '-']}, {get_sys: [tenant, name]}]").as_list());
  plan.resource_tags = plan.deployment_settings = yaml_map("name: {concat: [x, {get_input: n}]}");

  const Plan bound = bind_inputs(plan, yaml_map("n: '3'"), {.runtime_only_evaluation = true});
  CHECK(bound.nodes.at("web").properties == yaml_map("p: {get_input: n}"));
  CHECK(bound.nodes.at("web").count.current == Value{3});
  CHECK(bound.scaling_groups.at("g").count.current == Value{3});
  CHECK(bound.nodes.at("web").relationships[0].properties ==
        yaml_map("{good: '3', bad: {get_input: x}}"));
  CHECK(bound.labels.at("l") == yaml("[a, b, {get_sys: [tenant, name]}]").as_list());
  CHECK(bound.resource_tags == yaml_map("name: x3"));
  CHECK(bound.deployment_settings == yaml_map("name: x3"));

  CHECK_THAT(refusal(plan, "n: -1").what(), mentions("count of 'web' must be a whole number"));
  CHECK_THAT(refusal(plan, "n: {get_secret: n}").what(), mentions("not known until run time"));
}

TEST_CASE("a call that fails is reported once, with its place") {
  PlanBuilder builder;
  builder.input("m").node("a", 1, R"({x: {get_input: [m, kye]}, follows: {get_property: [a, x]},
      y: {get_property: [a, z]}, z: {get_property: [a, y]}, typed: {get_input: m, type: list},
      late: {get_input: {get_secret: s}}})");
  Strings messages;
  const Rejection rejection = refusal(builder.plan, "m: {key: 1}");
  for (const Diagnostic& diagnostic : rejection.diagnostics())
    messages.push_back(diagnostic.message);
  REQUIRE(messages.size() == 4);
  CHECK(messages[0] ==
        "property 'x' of node 'a': get_input: 'm' has no key 'kye' (did you mean 'key'?)");
  CHECK_THAT(messages[1], mentions("a.y -> a.z -> a.y"));
  CHECK_THAT(messages[2], mentions("'m' is a map, but type list is needed"));
  CHECK_THAT(messages[3], mentions("not known until run time"));
}

TEST_CASE("long chains and explosions of references end at a limit") {
  CHECK(bind_inputs(chain(450, "{}", true), {}).nodes.at("n0").properties.at("p") == Value{"x"});
  CHECK_THAT(refusal(chain(450, "{}", false)).what(), mentions("nest more than 400 levels"));
  CHECK_THAT(refusal(chain(450, "[{}]", true)).what(), mentions("nest more than 400 levels"));
  CHECK_THAT(refusal(chain(60, "{{concat: [{0}, {0}]}}", true)).what(),
             mentions("limit of 64 MiB"));
}

TEST_CASE("workflow parameters are completed, converted and checked") {
  const Plan plan = bind_inputs(with_inputs(), yaml_map("port: 80"));
  const Workflow workflow{.parameters = {{"entity", {}},
                                         {"delta", {.type = "integer", .default_value = 1}},
                                         {"ids", {.type = "list", .default_value = Value{}}},
                                         {"port", {.default_value = yaml("get_input: port")}},
                                         {"extra", {.required = false}}}};
  const auto bind = [&](std::string_view given, bool allow_custom = false) {
    return bind_parameters(plan, workflow, yaml_map(given), allow_custom);
  };
  CHECK(bind("{entity: a, delta: '-2', ids: null}") ==
        yaml_map("{entity: a, delta: -2, ids: null, port: 80}"));
  CHECK(bind("{entity: a, own: 1}", true).at("own") == Value{1});
  const Rejection rejection = rejection_of([&] { bind("{delta: many, own: 1}"); });
  CHECK(rejection.code() == "illegal_execution_parameters_error");
  CHECK(rejection.diagnostics().size() == 3);
}

TEST_CASE("text from a command line follows the declared type") {
  const auto [text, type, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"8080", "integer", "8080"},
      {"010", "integer", "10"},
      {"80x", "integer", "80x"},
      {"8080", "string", "'8080'"},
      {"[a]", "string", "'[a]'"},
      {"1e3", "float", "1000.0"},
      {"nan", "float", "nan"},
      {"Yes", "boolean", "true"},
      {"[a, 1]", "list", "[a, 1]"},
      {"a: 1", "disk", "{a: 1}"},
      {"[a", "list", "'[a'"},
      {"{get_secret: s}", "integer", "{get_secret: s}"},
      {"8080", "", "8080"},
      {"1.10", "", "'1.10'"},
      {"007", "", "'007'"},
      {"no", "", "'no'"},
      {"false", "", "false"},
      {"{a: 1}", "", "{a: 1}"},
      {"db", "list", "[db]"},
      {"80, 1.10", "list", "[80, '1.10']"},
      {"a,,b", "list", "'a,,b'"},
      {"", "list", "''"},
      {"a: 1", "", "'a: 1'"},
      {"", "", "''"},
      {"1.9,22", "list string", "['1.9', '22']"},
      {"yes, no", "list boolean", "[true, false]"},
  }));
  CAPTURE(text, type);
  CHECK(value_from_text(text, type) == yaml(expected));
}

}  // namespace tutti::testing
