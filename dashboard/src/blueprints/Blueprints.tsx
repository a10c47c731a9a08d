import { useState } from "preact/hooks";

import { useLoad } from "../api/calls";
import { path } from "../api/client";
import { useConnection } from "../api/stream";
import type { Blueprint, Page } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { useTitle } from "../shell/route";
import { Dialog } from "../ui/Dialog";
import { PagedTable, Search, useListQuery } from "../ui/lists";
import { Empty } from "../ui/notices";
import { Badge } from "../ui/status";
import { Ago } from "../ui/time";

export function Blueprints() {
  const workspace = useWorkspace();
  const query = useListQuery();
  const list = useLoad<Page<Blueprint>>(
    {
      path: "blueprints",
      query: {
        ...query,
        _sort: "-created_at",
        _include: "id,description,state,created_at,created_by",
      },
    },
    useConnection(),
  );
  const [deleting, setDeleting] = useState<string>();
  const mayChange = workspace.mayChange("blueprints");
  useTitle("Blueprints");
  return (
    <>
      <div class="row heading">
        <h1>Blueprints</h1>
        {mayChange && (
          <a class="button primary" href={workspace.link("upload")}>
            Upload a blueprint
          </a>
        )}
      </div>
      <div class="row">
        <Search label="Search blueprints" />
      </div>
      <PagedTable
        list={list}
        whenEmpty={
          <Empty title={query._search ? "No blueprint matches" : "No blueprints yet"}>
            A blueprint is a Cloudify or TOSCA file, with the scripts that it runs.
          </Empty>
        }
        columns={
          <>
            <th>Blueprint</th>
            <th class="wide-only">Uploaded</th>
            <td />
          </>
        }
        row={({ id, description, state, created_at, created_by }) => (
          <tr key={id}>
            <th scope="row">
              {id}
              <small class="muted">{description}</small>
            </th>
            <td class="wide-only muted">
              <Ago time={created_at} /> by {created_by}
            </td>
            <td>
              <div class="row end">
                {state !== "uploaded" ? (
                  <Badge tone="warn" text={state} />
                ) : (
                  workspace.mayChange("deployments") && (
                    <a class="button" href={workspace.link(path`blueprints/${id}`)}>
                      Deploy
                    </a>
                  )
                )}
                {mayChange && <button onClick={() => setDeleting(id)}>Delete</button>}
              </div>
            </td>
          </tr>
        )}
      />
      {deleting && (
        <Dialog
          title={`Delete ${deleting}?`}
          verb="Delete"
          dangerous
          onClose={() => setDeleting(undefined)}
          onSubmit={() =>
            workspace
              .call({ method: "DELETE", path: path`blueprints/${deleting}` })
              .then(list.reload)
          }
        >
          <p>Its files are removed from the manager. A blueprint that has deployments is kept.</p>
        </Dialog>
      )}
    </>
  );
}
