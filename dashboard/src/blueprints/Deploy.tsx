import { useRef } from "preact/hooks";

import { useAction, useLoad } from "../api/calls";
import { path } from "../api/client";
import { useConnection } from "../api/stream";
import type { Blueprint } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { Checkbox, Field, ParameterFields } from "../forms/Fields";
import { formText, readParameters } from "../forms/parameters";
import { useTitle } from "../shell/route";
import { Awaiting, Empty, Problem } from "../ui/notices";

function readLabels(text: string): Record<string, string>[] {
  return text
    .split(",")
    .filter((label) => label.trim())
    .map((label) => {
      const [key = "", ...value] = label.split(":");
      if (value.length === 0)
        throw new Error(`The label “${key.trim()}” needs the form key:value.`);
      return { [key.trim()]: value.join(":").trim() };
    });
}

export function Deploy({ blueprintId }: { blueprintId: string }) {
  const workspace = useWorkspace();
  const blueprint = useLoad<Blueprint>({ path: path`blueprints/${blueprintId}` }, useConnection());
  const action = useAction();
  // If the install is refused, the next try must not make the deployment again.
  const created = useRef<{ id: string; body: string }>();
  useTitle(`Deploy ${blueprintId}`);
  if (!workspace.mayChange("deployments"))
    return <Empty title="Your role cannot create deployments" />;
  if (!blueprint.data) return <Awaiting loaded={blueprint} />;
  const inputs = blueprint.data.plan?.inputs ?? {};

  const deploy = async (form: FormData) => {
    const id = formText(form, "id");
    const body = {
      blueprint_id: blueprintId,
      inputs: readParameters(form, inputs),
      labels: readLabels(formText(form, "labels")),
    };
    if (created.current?.id !== id) {
      await workspace.call({ method: "PUT", path: path`deployments/${id}`, body });
      created.current = { id, body: JSON.stringify(body) };
    } else if (created.current.body !== JSON.stringify(body)) {
      throw new Error(
        `“${id}” has the earlier values. Change them on its page, or choose another name.`,
      );
    }
    if (form.has("install")) {
      await workspace.call({
        method: "POST",
        path: "executions",
        body: { deployment_id: id, workflow_id: "install" },
      });
    }
    workspace.go(path`deployments/${id}`);
  };

  return (
    <form class="narrow stack" onSubmit={action.submit(deploy)}>
      <div>
        <h1>Deploy {blueprintId}</h1>
        <p class="muted">{blueprint.data.description}</p>
      </div>
      <div class="card stack">
        <Field label="Deployment name">
          <input name="id" required defaultValue={blueprintId} />
        </Field>
        <Field label="Labels" note="optional">
          <input name="labels" placeholder="env:staging, team:shop" />
        </Field>
      </div>
      <div class="card stack">
        <h2>Inputs</h2>
        {Object.keys(inputs).length === 0 && <p class="muted">This blueprint has none.</p>}
        <ParameterFields parameters={inputs} />
      </div>
      <Problem error={action.error} />
      {action.error && created.current && (
        <p>
          The deployment{" "}
          <a href={workspace.link(path`deployments/${created.current.id}`)}>{created.current.id}</a>{" "}
          was created, but is not installed.
        </p>
      )}
      <div class="row end">
        <Checkbox name="install" checked>
          Install it now
        </Checkbox>
        <button class="primary" disabled={action.busy}>
          Deploy
        </button>
      </div>
    </form>
  );
}
