import { useRef, useState } from "preact/hooks";

import { useAction, useLoad } from "../api/calls";
import { path } from "../api/client";
import type {
  Blueprint,
  Deployment,
  Json,
  JsonObject,
  Page,
  Parameters,
  UpdatePreview,
} from "../api/types";
import { useWorkspace } from "../api/workspace";
import { Field, ParameterFields } from "../forms/Fields";
import { readParameters } from "../forms/parameters";
import { Awaiting, Empty, Problem } from "../ui/notices";
import { countOf, lastPart } from "../ui/text";
import { ValueText } from "../ui/Values";

interface Request {
  blueprint_id: string;
  inputs: JsonObject;
}

const TONES: Record<string, string | undefined> = { add: "good", remove: "bad", reinstall: "bad" };

/** An update keeps the present inputs, so those stand in for the defaults. */
function withPresentValues(declared: Parameters, present: JsonObject): Parameters {
  return Object.fromEntries(
    Object.entries(declared).map(([name, input]) => [
      name,
      name in present ? { ...input, default: present[name] } : input,
    ]),
  );
}

function Side({ sign, value }: { sign: "−" | "+"; value?: Json }) {
  if (value === undefined) return null;
  return (
    <div class={`side ${sign === "+" ? "good" : "bad"}`}>
      {sign} <ValueText value={value} />
    </div>
  );
}

function Preview({ steps, instances, operations }: UpdatePreview) {
  const action = (name: string) => <span class={`badge ${TONES[name] ?? "warn"}`}>{name}</span>;
  return (
    <>
      <h2>What would change</h2>
      {steps.length === 0 && <p class="muted">No node, output or workflow changes.</p>}
      {steps.map((step) => (
        <div key={`${step.action} ${step.entity_path}`}>
          {action(step.action)} <code>{step.entity_path}</code>
          <Side sign="−" value={step.old} />
          <Side sign="+" value={step.new} />
        </div>
      ))}
      {instances.length > 0 && (
        <section>
          <h3>{countOf(instances.length, "instance")}</h3>
          {instances.map(({ id, action: name }) => (
            <p key={id}>
              {action(name)} {id}
            </p>
          ))}
        </section>
      )}
      {operations.length > 0 && (
        <details>
          <summary>{countOf(operations.length, "operation")} would run</summary>
          <ol>
            {operations.map(({ instance_id, operation, target_id }, index) => (
              <li key={index}>
                {instance_id}
                {target_id && ` → ${target_id}`} <span class="muted">{lastPart(operation)}</span>
              </li>
            ))}
          </ol>
        </details>
      )}
    </>
  );
}

export function Update({ deployment }: { deployment: Deployment }) {
  const workspace = useWorkspace();
  const [blueprintId, setBlueprintId] = useState(deployment.blueprint_id);
  const blueprints =
    useLoad<Page<Blueprint>>({ path: "blueprints", query: { _include: "id" } }).data?.items ?? [];
  const blueprint = useLoad<Blueprint>({ path: path`blueprints/${blueprintId}` });
  // Only what was previewed can be applied; an edit discards it.
  const [previewed, setPreviewed] = useState<{ request: Request; preview: UpdatePreview }>();
  const edits = useRef(0);
  const action = useAction();
  const ready = blueprint.data?.id === blueprintId;
  const inputs = withPresentValues(blueprint.data?.plan?.inputs ?? {}, deployment.inputs);

  const initiate = (body: object) =>
    workspace.call<UpdatePreview>({
      method: "POST",
      path: path`deployment-updates/${deployment.id}/update/initiate`,
      body,
    });
  const preview = async (form: FormData) => {
    const request = { blueprint_id: blueprintId, inputs: readParameters(form, inputs) };
    const asOf = edits.current;
    const answer = await initiate({ ...request, preview: true });
    if (asOf === edits.current) setPreviewed({ request, preview: answer });
  };
  const apply = async (request: Request) => {
    await initiate(request);
    workspace.go(path`deployments/${deployment.id}`);
  };

  return (
    <div class="columns">
      <form
        class="card stack"
        onInput={() => {
          edits.current += 1;
          setPreviewed(undefined);
        }}
        onSubmit={action.submit(preview)}
      >
        <Field label="Blueprint">
          <select
            value={blueprintId}
            onInput={({ currentTarget }) => setBlueprintId(currentTarget.value)}
          >
            {[...new Set([deployment.blueprint_id, ...blueprints.map(({ id }) => id)])].map(
              (id) => (
                <option key={id} value={id}>
                  {id}
                </option>
              ),
            )}
          </select>
        </Field>
        {ready ? (
          <ParameterFields key={blueprintId} parameters={inputs} />
        ) : (
          <Awaiting loaded={blueprint} />
        )}
        <div class="row end">
          <button class={previewed ? "" : "primary"} disabled={action.busy || !ready}>
            Preview
          </button>
        </div>
      </form>
      <div class="stack">
        <Problem error={action.error} />
        {previewed ? (
          <div class="card stack">
            <Preview {...previewed.preview} />
            <div class="row end">
              <button
                class="primary"
                disabled={action.busy}
                onClick={() => action.run(() => apply(previewed.request))}
              >
                Apply the update
              </button>
            </div>
          </div>
        ) : (
          <Empty title="Nothing changes until you apply it">
            Pick another blueprint or edit the inputs, then preview what that would do.
          </Empty>
        )}
      </div>
    </div>
  );
}
