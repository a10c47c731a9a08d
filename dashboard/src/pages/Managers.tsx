import { useLoad } from "../api/calls";
import { useConnection } from "../api/stream";
import type { Manager, Page } from "../api/types";
import { useTitle } from "../shell/route";
import { Awaiting } from "../ui/notices";
import { Badge } from "../ui/status";
import { Ago, useNow } from "../ui/time";

const TONES = { active: "good", leaving: "warn", lost: "bad" } as const;
const REFRESH_MS = 2000;

export function Managers() {
  // A manager that dies announces nothing, so this page asks.
  const round = Math.floor(useNow(REFRESH_MS) / REFRESH_MS);
  const list = useLoad<Page<Manager>>({ path: "managers" }, `${useConnection()} ${round}`);
  const isCluster = list.data?.items.some(({ state }) => state);
  useTitle("Managers");
  return (
    <>
      <h1>Managers</h1>
      {!list.data ? (
        <Awaiting loaded={list} />
      ) : (
        <table class="card">
          <thead>
            <tr>
              <th>Manager</th>
              <th>State</th>
              {isCluster && <th>Executions</th>}
              <th>Version</th>
              <th class="wide-only">Last seen</th>
            </tr>
          </thead>
          <tbody>
            {list.data.items.map(
              ({ hostname, state = "active", executions, version, last_seen }, index) => (
                <tr key={index}>
                  <th scope="row">{hostname}</th>
                  <td>
                    <Badge tone={TONES[state]} text={state} />
                  </td>
                  {isCluster && <td>{executions}</td>}
                  <td>{version}</td>
                  <td class="wide-only muted">
                    <Ago time={last_seen} />
                  </td>
                </tr>
              ),
            )}
          </tbody>
        </table>
      )}
      {isCluster === false && (
        <p class="muted">
          This manager keeps its store in SQLite. Several can share one in PostgreSQL.
        </p>
      )}
    </>
  );
}
