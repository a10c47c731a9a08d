#include "engine/model/plan_codec.hpp"

#include "engine/model/normal_form.hpp"
#include "tests/engine/plans.hpp"
#include "tests/support/catch.hpp"

namespace tutti::testing {
namespace {

// Stores hold this form, so it must stay readable. It uses every field.
constexpr std::string_view stored = R"(
dialect: cloudify_dsl_1_5
description: A shop
metadata: {author: x}
inputs:
  ports:
    {type: list, item_type: integer, default: [80], required: false, hidden: true, description: d,
     display_label: Ports, display: {rows: 2},
     constraints: [{name: in_range, argument: [1, 99], error_message: m}]}
  empty: {default: null}
  bare: {}
  sizes: {schema: {type: map, key: [{type: string}], entry: [{type: Size}], validations: [true]}}
data_types: {point: {x: {type: float}}}
nodes:
  web:
    name: web
    type: Web
    type_hierarchy: [Root, Web]
    properties: {port: {get_input: [ports, 0]}}
    host: web
    count: {current: 2, minimum: 1, maximum: 3}
    operations:
      life.start: {plugin: p, task: a.b, inputs: {x: 1.0}, executor: auto, max_retries: 0,
                   retry_interval: 0.5, timeout: 30.0, timeout_recoverable: false,
                   artifacts: [{file: a.sh}], host: HOST, outputs: {pid: [SELF, pid]}}
    short_operation_names: {start: life.start}
    relationships:
      - {type: In, type_hierarchy: [Link, In], target: db, contained: true, properties: {a: 1},
         source_operations: {l.s: {task: s}}, target_operations: {l.t: {task: t}},
         name: host, template_name: t, capability: c, capability_properties: {w: 1},
         attributes: {a: 2}, hosted: true, count: 1, target_index: 0, allocation: {n: 1},
         filter: true, optional: true}
    attributes: {pid: null}
    capabilities:
      c: {type_hierarchy: [C], properties: {p: 1}, attributes: {a: 1}, declarations: {p: {}}}
    artifacts:
      zip: {type_hierarchy: [File], file: a.zip, deploy_path: /opt, checksum: ab,
            checksum_algorithm: SHA-256, properties: {p: 1}}
    declarations: {port: {}}
    open_requirements:
      - {relationship: {name: db}, candidates: [{node: db, capability: c}], wanted: a database}
outputs: {url: {value: u, description: d}}
capabilities: {ip: {value: i}}
workflows:
  go: {plugin: p, task: t, parameters: {n: {default: 1}}, is_cascading: true,
       availability_rules: {available: true}, description: d, outputs: {o: [web, a]},
       preconditions: [{target: web, relationship: host, clause: true}],
       steps: {a: {target: web, relationship: host, host: SOURCE, filter: true, on_success: [b],
                   on_failure: [c], activities: [{kind: inline, name: w, inputs: {x: 1}}]}}}
groups: {g: {members: [web], policies: {p: {}}}}
scaling_groups: {g: {members: [web], count: {current: 0}}}
labels: {env: [prod]}
blueprint_labels: {kind: [shop]}
plugins: {p: {}}
policies: {a: 1}
policy_types: {b: 2}
policy_triggers: {c: 3}
deployment_settings: {display_name: n}
resource_tags: {t: v}
namespaces: {ns: other}
lifecycle: tosca
value_types: {Size: {base: {type: scalar}, fields: {f: {}}, units: {B: 1}, canonical_unit: B}}
obstacles: [o]
input_values: {ports: [80]}
runtime_only_evaluation: true
)";

Value stored_plan() {
  return yaml(stored);
}

}  // namespace

TEST_CASE("a stored plan is read and written back unchanged") {
  const Plan plan = decode_plan(parse_json(to_json(stored_plan())));
  CHECK(encode(plan) == stored_plan());
  CHECK(encode(decode_node(encode(plan.nodes.at("web")))) == stored_plan()["nodes"]["web"]);

  const Operation& start = plan.nodes.at("web").operations.at("life.start");
  CHECK(start.max_retries == 0);
  CHECK(start.timeout_recoverable == false);
  CHECK(plan.inputs.at("empty").default_value == Value{});
  CHECK_FALSE(plan.inputs.at("bare").default_value);
  CHECK(plan.scaling_groups.at("g").count.maximum == Value{-1});
}

TEST_CASE("defaults are not stored, and a damaged plan is an error") {
  CHECK(encode(Plan{}) == Value{Map{}});
  CHECK_THROWS_AS(decode_plan(yaml("{nodes: {web: []}}")), Error);
}

TEST_CASE("the normal form shows an operation and an input with Cloudify's field names") {
  const Value form = normal_form(decode_plan(stored_plan()));
  CHECK(form["nodes"]["web"]["operations"]["life.start"] ==
        yaml("{implementation: p.a.b, inputs: {x: 1.0}, executor: auto, max_retries: 0,"
             " retry_interval: 0.5, timeout: 30, artifacts: [{file: a.sh}], host: HOST,"
             " outputs: {pid: [SELF, pid]}}"));
  CHECK(form["inputs"] ==
        yaml("{ports: {type: list, default: [80]}, empty: {}, bare: {}, sizes: {}}"));
}

TEST_CASE("the normal form of a deployment counts instances, links and occupied groups") {
  PlanBuilder builder;
  builder.host("vm").node("app", 2).in("vm").node("none", 0).to("vm");
  builder.group("unit", 3, {"vm"}).group("idle", 2, {"none"});
  const Value form = normal_form(deployed(builder.plan));
  CHECK(form["instance_counts"] == yaml("{vm: 3, app: 6, none: 0}"));
  CHECK(form["link_counts"] == yaml("{app: {vm: 6}}"));
  CHECK(form["group_instance_counts"] == yaml("{unit: 3, idle: 0}"));
}

}  // namespace tutti::testing
