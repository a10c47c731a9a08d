#include <optional>

#include "engine/deploy/bind.hpp"
#include "engine/functions/check.hpp"
#include "engine/model/plan_codec.hpp"
#include "tests/engine/functions/running.hpp"
#include "tests/engine/property.hpp"

namespace tutti::testing {
namespace {

const Value& one_of(const Value& choices) {
  return choices.as_list()[below(choices.as_list().size())];
}

/// Mostly calls that make sense together, and now and then any function with any arguments.
Value any_value(int depth) {
  static const Value leaves = yaml(R"([a-b, '-', '', é, 0, -1, null, {k: v},
      {get_input: i}, {get_input: [i, k]}, {get_secret: word}, {get_attribute: [SELF, ip]},
      {get_attribute: [b, ip]}, {get_property: [b, p]}, {get_property: [b, p, k]}])");
  static const Value functions =
      yaml(R"([get_input, get_property, get_attribute, get_attributes_list,
      get_attributes_dict, get_secret, get_label, get_capability, get_environment_capability,
      get_group_capability, get_sys, get_consumers, merge, string_find, string_replace, string_split,
      string_lower])");
  if (depth == 0) return one_of(leaves);
  List parts;
  for (int left = 1 + below(3); left > 0; --left) parts.push_back(any_value(below(depth)));
  Value text = Map{{"concat", parts}};
  switch (below(8)) {
    case 0:
      return Map{{one_of(functions).as_string(), below(2) == 0 ? parts.front() : Value{parts}}};
    case 1:
      return Map{{"k", parts}};
    case 2:
      return Map{{"string_upper", text}};
    case 3:
      return Map{{"string_split", List{text, "-"}}};
    case 4:
      return Map{{"merge", List{Map{{"k", parts}}, Map{{"l", text}}}}};
    default:
      return text;
  }
}

std::optional<Value> outcome(const Plan& plan, const Map& inputs, bool runtime_only) {
  try {
    const Plan bound = bind_inputs(plan, inputs, {.runtime_only_evaluation = runtime_only});
    Running run{decode_plan(parse_json(to_json(encode(bound))))};
    for (const char* node : {"a", "b"}) run.environment.properties[run.id(node)].set("ip", node);
    return run("get_property: [a, p]");
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

TEST_CASE("evaluating early never changes a result") {
  static const Value inputs =
      yaml("[{i: {k: x}}, {i: {k: {get_secret: word}}}, {i: {get_capability: [base, net]}}]");
  static const Value others =
      yaml("[{k: {get_input: i}}, {k: {get_attribute: [SELF, ip]}}, {get_input: i}]");
  int compared = 0;
  check_property([&] {
    Plan plan = PlanBuilder{}.input("i").node("a").node("b").plan;
    const Value value = plan.nodes.at("a").properties.set("p", any_value(3));
    plan.nodes.at("b").properties.set("p", one_of(others));
    const Map given = one_of(inputs).as_map();

    const auto late = outcome(plan, given, true);
    const auto early = outcome(plan, given, false);
    RC_ASSERT(!early || early == late);
    RC_ASSERT(!early ||
              CallChecker{plan}.check(value, {Place::Kind::property, "a", "", "p"}).empty());
    if (early) ++compared;
  });
  CHECK(compared > 100);
}

}  // namespace tutti::testing
