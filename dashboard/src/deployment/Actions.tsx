import { useState } from "preact/hooks";

import { useAction } from "../api/calls";
import { path } from "../api/client";
import type { Deployment, JsonObject, Workflow } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { Checkbox, Field, ParameterFields } from "../forms/Fields";
import { isRequired, readParameters } from "../forms/parameters";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/notices";
import { countOf } from "../ui/text";
import type { LiveDeployment } from "./live";

interface Props {
  deployment: Deployment;
  live: LiveDeployment;
}

const MOST_SUGGESTIONS = 500;
const USUALLY_WANTED = ["scalable_entity_name", "delta", "node_instance_id", "operation"];
const DESTRUCTIVE = ["uninstall", "undeploy", "reinstall", "rollback"];

function useStart(deployment: Deployment) {
  const workspace = useWorkspace();
  return (workflow_id: string, parameters: JsonObject = {}, queue = false) =>
    workspace.call({
      method: "POST",
      path: "executions",
      body: { deployment_id: deployment.id, workflow_id, parameters, queue },
    });
}

function WorkflowFields({ workflow, deployment, live }: Props & { workflow: Workflow }) {
  const { byNode } = live.conditions;
  const suggestions = {
    scalable_entity_name: [...Object.keys(deployment.scaling_groups), ...byNode.keys()].slice(
      0,
      MOST_SUGGESTIONS,
    ),
    node_instance_id: [...byNode.values()]
      .flat()
      .slice(0, MOST_SUGGESTIONS)
      .map(({ id }) => id),
  };
  const all = Object.entries(workflow.parameters);
  const first = all.filter(
    ([name, parameter]) => isRequired(parameter) || USUALLY_WANTED.includes(name),
  );
  const rest = all.filter((entry) => !first.includes(entry));
  return (
    <>
      <ParameterFields parameters={Object.fromEntries(first)} suggestions={suggestions} />
      {rest.length > 0 && (
        <details>
          <summary>{countOf(rest.length, "optional parameter")}</summary>
          <div class="stack">
            <ParameterFields parameters={Object.fromEntries(rest)} />
          </div>
        </details>
      )}
    </>
  );
}

/** For the workflow `only`, or for one that the user picks. */
function RunDialog(props: Props & { only?: string; onClose: () => void }) {
  const { deployment, live, only } = props;
  const start = useStart(deployment);
  const offered = deployment.workflows.filter(
    ({ name, is_available }) => is_available && name !== "update",
  );
  const [name, setName] = useState(only ?? "");
  const workflow = deployment.workflows.find((each) => each.name === name);
  const verb = only ? only.charAt(0).toUpperCase() + only.slice(1) : "Run";
  const dangerous = DESTRUCTIVE.includes(name);
  return (
    <Dialog
      title={only ? `${verb} ${deployment.display_name}` : "Run a workflow"}
      verb={verb}
      dangerous={dangerous}
      onClose={props.onClose}
      onSubmit={async (form) =>
        start(name, readParameters(form, workflow?.parameters ?? {}), form.has("queue"))
      }
    >
      {!only && (
        <Field label="Workflow">
          <select
            required
            value={name}
            onChange={({ currentTarget }) => setName(currentTarget.value)}
          >
            <option value="">Choose…</option>
            {offered.map((each) => (
              <option key={each.name} value={each.name}>
                {each.name}
              </option>
            ))}
          </select>
        </Field>
      )}
      {dangerous && (
        <p>
          This stops and deletes what the deployment has made, and the data on it. It cannot be
          undone.
        </p>
      )}
      {workflow && <WorkflowFields key={name} {...props} workflow={workflow} />}
      {live.conditions.running && (
        <Checkbox name="queue" checked>
          Wait for the running execution to end
        </Checkbox>
      )}
    </Dialog>
  );
}

export function Actions(props: Props) {
  const { deployment, live } = props;
  const workspace = useWorkspace();
  const start = useStart(deployment);
  const installing = useAction();
  const [dialog, setDialog] = useState<"run" | "delete" | "scale" | "heal" | "uninstall">();
  if (!live.status || !workspace.mayChange("executions")) return null;

  const { states, total } = live.status.instances;
  const absent =
    (states.uninitialized ?? 0) + (states.initial ?? 0) + (states.deleted ?? 0) === total;
  const idle = !live.conditions.running;
  const offers = (name: string) =>
    idle && deployment.workflows.some((each) => each.name === name && each.is_available);
  const close = () => setDialog(undefined);
  const remove = async () => {
    await workspace.call({ method: "DELETE", path: path`deployments/${deployment.id}` });
    workspace.go("deployments");
  };
  return (
    <>
      <div class="row">
        {absent && offers("install") && (
          <button
            class="primary"
            disabled={installing.busy}
            onClick={() => installing.run(() => start("install"))}
          >
            Install
          </button>
        )}
        {!absent && offers("scale") && <button onClick={() => setDialog("scale")}>Scale</button>}
        {!absent && offers("heal") && <button onClick={() => setDialog("heal")}>Heal</button>}
        <button onClick={() => setDialog("run")}>Run a workflow</button>
        {!absent && offers("uninstall") && (
          <button onClick={() => setDialog("uninstall")}>Uninstall</button>
        )}
        {absent && idle && workspace.mayChange("deployments") && (
          <button onClick={() => setDialog("delete")}>Delete</button>
        )}
      </div>
      <Problem error={installing.error} />
      {dialog === "delete" ? (
        <Dialog
          title={`Delete ${deployment.display_name}?`}
          verb="Delete"
          dangerous
          onSubmit={remove}
          onClose={close}
        >
          <p>Its executions and logs are deleted with it.</p>
        </Dialog>
      ) : (
        dialog && (
          <RunDialog {...props} only={dialog === "run" ? undefined : dialog} onClose={close} />
        )
      )}
    </>
  );
}
