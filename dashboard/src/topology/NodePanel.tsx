import { useLoad } from "../api/calls";
import type { Instance, JsonObject, LogEntry, NodeDetails, Page } from "../api/types";
import { changeQuery } from "../shell/route";
import { IconButton } from "../ui/Icon";
import { Log } from "../ui/Log";
import { Awaiting } from "../ui/notices";
import { Badge } from "../ui/status";
import { asText, countOf, lastPart } from "../ui/text";
import { Values } from "../ui/Values";
import { type Conditions, instanceVerdict } from "./condition";

const MOST_INSTANCES = 50;
const MOST_LINES = 200;

/** By short name, with the script or playbook where there is one: that says more than its runner. */
function operationsOf({ operations }: NodeDetails): Record<string, string> {
  const named = Object.entries(operations).filter(([name]) => name.includes("."));
  const isAmbiguous = (name: string) =>
    named.filter(([other]) => lastPart(other) === lastPart(name)).length > 1;
  return Object.fromEntries(
    named.map(([name, { operation, inputs, artifacts }]) => [
      isAmbiguous(name) ? name : lastPart(name),
      asText(artifacts?.[0]?.file ?? inputs.script_path ?? operation),
    ]),
  );
}

/** The plan holds a TOSCA call as `tosca.concat`, where a template has `$concat`. */
function asWritten(values: JsonObject): JsonObject {
  return JSON.parse(
    JSON.stringify(values).replace(/\{"tosca\.(\w+)":\[/g, '{"$$$1":['),
  ) as JsonObject;
}

export function NodePanel(props: {
  deploymentId: string;
  name: string;
  conditions: Conditions;
  revision: unknown;
}) {
  const { deploymentId: deployment_id, name, revision } = props;
  const nodes = useLoad<Page<NodeDetails>>(
    { path: "nodes", query: { deployment_id, id: name } },
    props.conditions.running,
  );
  const about = { deployment_id, node_id: name };
  const instances = useLoad<Page<Instance>>(
    { path: "node-instances", query: { ...about, _size: MOST_INSTANCES } },
    revision,
  ).data;
  const log = useLoad<Page<LogEntry>>(
    { path: "events", query: { ...about, _sort: "-timestamp", _size: MOST_LINES } },
    revision,
  ).data;
  const node = nodes.data?.items[0];
  const total = instances?.metadata.pagination.total ?? 0;
  const close = () => changeQuery({ node: undefined });
  return (
    <aside
      class="card stack panel"
      aria-label={`Node ${name}`}
      onKeyDown={({ key }) => {
        if (key === "Escape") close();
      }}
    >
      <div class="row heading">
        <div>
          <h2>{name}</h2>
          <small class="muted">{node?.type}</small>
        </div>
        <IconButton name="close" label="Close the node" onClick={close} />
      </div>
      {!nodes.data && <Awaiting loaded={nodes} />}
      {nodes.data && !node && <p class="muted">This deployment has no such node.</p>}
      {node && (
        <>
          <section>
            <h3>
              {countOf(total, "instance")}
              {total > MOST_INSTANCES && `, the first ${MOST_INSTANCES} shown`}
            </h3>
            {instances?.items.map((instance) => (
              <details key={instance.id} open={total <= 2}>
                <summary>
                  {instance.id} <Badge {...instanceVerdict(instance, props.conditions)} />
                </summary>
                <Values values={instance.runtime_properties} whenEmpty="No runtime properties." />
              </details>
            ))}
          </section>
          <section>
            <h3>Log</h3>
            <Log
              label={`Log of ${name}`}
              subjects={total > 1}
              entries={
                log?.items
                  .filter(({ event_type }) => event_type !== "task_started")
                  .toSorted(
                    (a, b) => a.timestamp.localeCompare(b.timestamp) || a.sequence - b.sequence,
                  ) ?? []
              }
            />
          </section>
          <section>
            <h3>Properties</h3>
            <Values values={asWritten(node.properties)} whenEmpty="None." />
          </section>
          <section>
            <h3>Operations</h3>
            <Values values={operationsOf(node)} whenEmpty="None." />
          </section>
          {node.relationships.length > 0 && (
            <section>
              <h3>Relationships</h3>
              {node.relationships.map(({ type, target_id }, index) => (
                <div key={index}>
                  <span class="muted">{lastPart(type)}</span>{" "}
                  <button class="quiet" onClick={() => changeQuery({ node: target_id })}>
                    {target_id}
                  </button>
                </div>
              ))}
            </section>
          )}
        </>
      )}
    </aside>
  );
}
