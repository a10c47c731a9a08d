import { useEffect, useMemo, useState } from "preact/hooks";

import { request } from "../api/client";
import { ConnectionContext } from "../api/stream";
import type { Session } from "../api/types";
import { Workspace, WorkspaceContext } from "../api/workspace";
import { Blueprints } from "../blueprints/Blueprints";
import { Deploy } from "../blueprints/Deploy";
import { Upload } from "../blueprints/Upload";
import { DeploymentPage } from "../deployment/DeploymentPage";
import { ExecutionPage } from "../execution/ExecutionPage";
import { Login } from "../pages/Login";
import { Managers } from "../pages/Managers";
import { Overview } from "../pages/Overview";
import { Secrets } from "../pages/Secrets";
import { Icon } from "../ui/Icon";
import { Empty } from "../ui/notices";
import { TopBar } from "./TopBar";
import { useRoute } from "./route";

function Page({ segments: [section = "deployments", id, part] }: { segments: string[] }) {
  if (section === "deployments")
    return id ? <DeploymentPage key={id} id={id} tab={part} /> : <Overview />;
  if (section === "executions" && id) return <ExecutionPage key={id} id={id} />;
  if (section === "blueprints") return id ? <Deploy key={id} blueprintId={id} /> : <Blueprints />;
  if (section === "upload") return <Upload />;
  if (section === "managers") return <Managers />;
  if (section === "secrets") return <Secrets />;
  return <Empty title="There is no such page">Check the address, or use the links above.</Empty>;
}

function LoggedIn({ session, onLoggedOut }: { session: Session; onLoggedOut: () => void }) {
  const tenants = Object.keys(session.tenants);
  const usual = tenants.includes("default_tenant") ? "default_tenant" : tenants[0];
  const [tenant = usual ?? "", ...segments] = useRoute().segments;
  const workspace = useMemo(
    () => new Workspace(session, tenant, onLoggedOut),
    [session, tenant, onLoggedOut],
  );
  const [lost, setLost] = useState(false);
  return (
    <WorkspaceContext.Provider value={workspace}>
      <ConnectionContext.Provider value={setLost}>
        <TopBar section={segments[0] ?? "deployments"} onLoggedOut={onLoggedOut} />
        {lost && (
          <div class="connection-lost" role="alert">
            <Icon name="warn" /> The connection to the manager is lost. This page catches up when it
            returns.
          </div>
        )}
        <main key={tenant}>
          {tenants.includes(tenant) ? (
            <Page segments={segments} />
          ) : (
            <Empty title={tenant ? `You have no role in tenant “${tenant}”` : "You have no tenant"}>
              An administrator can add you to one.
            </Empty>
          )}
        </main>
      </ConnectionContext.Provider>
    </WorkspaceContext.Provider>
  );
}

export function App() {
  const [session, setSession] = useState<Session | null>();
  const [loggedOut] = useState(() => () => setSession(null));
  useEffect(() => {
    request<Session>({ path: "session" }).then(setSession, loggedOut);
  }, [loggedOut]);
  if (session === undefined) return null;
  return session ? (
    <LoggedIn session={session} onLoggedOut={loggedOut} />
  ) : (
    <Login onLoggedIn={setSession} />
  );
}
