import { useLoad } from "../api/calls";
import { path } from "../api/client";
import type { Blueprint, Deployment, JsonObject } from "../api/types";
import { Awaiting } from "../ui/notices";
import { Values } from "../ui/Values";

interface Props {
  deployment: Deployment;
  revision: unknown;
}

function Evaluated({ deployment, revision, kind }: Props & { kind: "outputs" | "capabilities" }) {
  const loaded = useLoad<Record<typeof kind, JsonObject>>(
    { path: path`deployments/${deployment.id}/${kind}` },
    revision,
  );
  if (!loaded.data) return <Awaiting loaded={loaded} />;
  return (
    <Values
      values={loaded.data[kind]}
      described={deployment[kind]}
      whenEmpty="The blueprint declares none."
    />
  );
}

function Inputs({ deployment }: { deployment: Deployment }) {
  const blueprint = useLoad<Blueprint>({ path: path`blueprints/${deployment.blueprint_id}` });
  const declared = blueprint.data?.plan?.inputs;
  if (!declared) return <Awaiting loaded={blueprint} />;
  const shown = Object.entries(deployment.inputs).map(
    ([name, value]) => [name, declared[name]?.hidden ? "••••••••" : value] as const,
  );
  return (
    <Values
      values={Object.fromEntries(shown)}
      described={declared}
      whenEmpty="The blueprint declares none."
    />
  );
}

export function Outputs(props: Props) {
  return (
    <>
      <section class="card">
        <h2>Outputs</h2>
        <Evaluated {...props} kind="outputs" />
      </section>
      {Object.keys(props.deployment.capabilities).length > 0 && (
        <section class="card">
          <h2>Capabilities</h2>
          <Evaluated {...props} kind="capabilities" />
        </section>
      )}
      <section class="card">
        <h2>Inputs</h2>
        <Inputs deployment={props.deployment} />
      </section>
    </>
  );
}
