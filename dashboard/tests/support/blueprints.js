import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const HEADER =
  "tosca_definitions_version: cloudify_dsl_1_5\nimports: [cloudify/types/types.yaml]\n";

/** The files of a blueprint. JSON is YAML, so its sections are given as objects. */
export function blueprint(sections, scripts = {}) {
  const lines = Object.entries(sections).map(
    ([name, value]) => `${name}: ${JSON.stringify(value)}\n`,
  );
  return { "blueprint.yaml": HEADER + lines.join(""), ...scripts };
}

/** The files of one of the examples. */
export function example(name) {
  const folder = fileURLToPath(new URL(`../../../examples/${name}`, import.meta.url));
  const files = readdirSync(folder, { recursive: true }).filter((file) =>
    statSync(join(folder, file)).isFile(),
  );
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), "utf8")]));
}

export function scripted(script, inputs = {}) {
  const create = { implementation: script, inputs };
  return {
    type: "cloudify.nodes.Root",
    interfaces: { "cloudify.interfaces.lifecycle": { create } },
  };
}

const related = (type, target) => ({ type: `cloudify.relationships.${type}`, target });

/** `web` needs `db`, which is on `vm`. The create of `db` waits while the file `hold` exists in `folder`, and fails while `broken` does. */
export function shop(folder) {
  return blueprint(
    {
      inputs: {
        greeting: { type: "string", default: "hello", description: "What the page says." },
        port: { type: "integer", default: 80, constraints: [{ in_range: [1, 9999] }] },
        size: {
          type: "string",
          default: "large",
          constraints: [{ valid_values: ["small", "large"] }],
        },
        debug: { type: "boolean", default: false },
        tags: { type: "list", default: [] },
        password: { type: "string", default: "factory-set", hidden: true },
      },
      node_templates: {
        vm: {
          type: "cloudify.nodes.Compute",
          properties: { ip: "127.0.0.1", agent_config: { install_method: "none" } },
        },
        db: { ...scripted("db.sh", { folder }), relationships: [related("contained_in", "vm")] },
        web: {
          ...scripted("web.sh", { greeting: { get_input: "greeting" } }),
          relationships: [related("connected_to", "db")],
        },
      },
      outputs: {
        url: { value: { concat: ["http://127.0.0.1:", { get_input: "port" }, "/shop"] } },
        said: { value: { get_attribute: ["web", "said"] } },
      },
    },
    {
      "db.sh": `echo "making the database"
while [ -e "$folder/hold" ]; do sleep 0.05; done
if [ -e "$folder/broken" ]; then echo "the disk is on fire"; exit 3; fi
`,
      "web.sh": 'ctx instance runtime-properties said "$greeting"\n',
    },
  );
}

/** Layers of 25 nodes without operations, each needing two of the layer before. */
export function layered(count) {
  const name = (index) => `n${String(index).padStart(4, "0")}`;
  const needs = (index) =>
    index < 25 ? [] : [index - 25, index - 25 - (index % 25) + ((index * 7 + 1) % 25)];
  const nodes = Array.from({ length: count }, (_, index) => [
    name(index),
    {
      type: "cloudify.nodes.Root",
      relationships: [...new Set(needs(index))].map((other) => related("depends_on", name(other))),
    },
  ]);
  return blueprint({ node_templates: Object.fromEntries(nodes) });
}
