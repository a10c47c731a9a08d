import { path } from "../api/client";
import { deploymentVerdict, executionVerdict } from "../api/states";
import type { Deployment, Execution } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { ExecutionControls } from "../execution/ExecutionControls";
import { changeQuery, useRoute, useTitle } from "../shell/route";
import { Graph } from "../topology/Graph";
import { NodePanel } from "../topology/NodePanel";
import { Icon } from "../ui/Icon";
import { Awaiting, Empty } from "../ui/notices";
import { Badge, Progress } from "../ui/status";
import { countOf } from "../ui/text";
import { Actions } from "./Actions";
import { Executions } from "./Executions";
import { type LiveDeployment, useLiveDeployment } from "./live";
import { Outputs } from "./Outputs";
import { Update } from "./Update";

/** An execution, for as long as there is something to say about it. */
function ExecutionNotice({ execution }: { execution: Execution }) {
  const workspace = useWorkspace();
  const { tone, text } = executionVerdict(execution.status);
  if (tone === "good") return null;
  return (
    <div class={`notice latest ${tone}`} role="status">
      <Icon name={tone} />
      <span>
        <strong>
          {execution.workflow_id} {text}
        </strong>{" "}
        <span class="cause" title={execution.error ?? ""}>
          {execution.error}
        </span>
      </span>
      <div class="row">
        <Progress execution={execution} />
        <a class="button" href={workspace.link(path`executions/${execution.id}`)}>
          {tone === "bad" ? "See why" : "Timeline and log"}
        </a>
        <ExecutionControls execution={execution} />
      </div>
    </div>
  );
}

function Topology({ id, live, selected }: { id: string; live: LiveDeployment; selected?: string }) {
  if (!live.nodes.data) return <Awaiting loaded={live.nodes} />;
  if (live.nodes.data.length === 0) return <Empty title="This deployment has no nodes" />;
  return (
    <div class="topology">
      <Graph
        nodes={live.nodes.data}
        conditions={live.conditions}
        selected={selected}
        onSelect={(node) => changeQuery({ node })}
      />
      {selected && (
        <NodePanel
          key={selected}
          deploymentId={id}
          name={selected}
          conditions={live.conditions}
          revision={live.watchedRevision}
        />
      )}
    </div>
  );
}

function Heading({ deployment, live }: { deployment: Deployment; live: LiveDeployment }) {
  const { status } = live;
  return (
    <div class="row heading">
      <div>
        <div class="row">
          <h1>{deployment.display_name}</h1>
          {status && (
            <Badge {...deploymentVerdict(status.installation_status, status.execution?.status)} />
          )}
        </div>
        <p class="muted">
          From {deployment.blueprint_id}
          {status &&
            ` · ${(status.instances.states.started ?? 0).toLocaleString("en")} of ${countOf(status.instances.total, "instance")} started`}{" "}
          {deployment.labels.map(({ key, value }) => (
            <span key={`${key}:${value}`} class="chip">
              {key}:{value}
            </span>
          ))}
        </p>
      </div>
      <Actions deployment={deployment} live={live} />
    </div>
  );
}

export function DeploymentPage({ id, tab = "topology" }: { id: string; tab?: string }) {
  const workspace = useWorkspace();
  const selected = useRoute().query.get("node") ?? undefined;
  const live = useLiveDeployment(id, selected);
  const deployment = live.deployment.data;
  useTitle(deployment?.display_name ?? id);
  if (live.deleted || live.deployment.error?.status === 404) {
    return (
      <Empty title={`There is no deployment “${id}”`}>
        It may have been deleted. <a href={workspace.link("deployments")}>See all deployments</a>
      </Empty>
    );
  }
  if (!deployment) return <Awaiting loaded={live.deployment} />;

  const tabs = [
    {
      name: "topology",
      title: "Topology",
      view: <Topology id={id} live={live} selected={selected} />,
    },
    {
      name: "executions",
      title: "Executions",
      view: (
        <Executions
          deploymentId={id}
          latest={live.status?.execution}
          revision={`${live.milestone} ${live.queued.length}`}
        />
      ),
    },
    {
      name: "outputs",
      title: "Outputs and inputs",
      view: <Outputs deployment={deployment} revision={live.milestone} />,
    },
    ...(workspace.mayChange("deployments")
      ? [{ name: "update", title: "Update", view: <Update deployment={deployment} /> }]
      : []),
  ];
  const shown = tabs.find(({ name }) => name === tab) ?? tabs[0];
  return (
    <>
      <Heading deployment={deployment} live={live} />
      {live.status?.execution && <ExecutionNotice execution={live.status.execution} />}
      {live.queued.map((execution) => (
        <ExecutionNotice key={execution.id} execution={execution} />
      ))}
      <nav class="tabs" aria-label="Views of this deployment">
        {tabs.map((each) => (
          <a
            key={each.name}
            href={workspace.link(path`deployments/${id}/${each.name}`)}
            aria-current={each === shown ? "page" : undefined}
          >
            {each.title}
          </a>
        ))}
      </nav>
      {shown?.view}
    </>
  );
}
