import { useState } from "preact/hooks";

import { useAction, useLoad } from "../api/calls";
import { path } from "../api/client";
import { useConnection } from "../api/stream";
import type { Json, Page, Secret } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { Checkbox, Field } from "../forms/Fields";
import { formText } from "../forms/parameters";
import { useTitle } from "../shell/route";
import { Dialog } from "../ui/Dialog";
import { PagedTable, Search, useListQuery } from "../ui/lists";
import { Empty, Problem } from "../ui/notices";
import { asText } from "../ui/text";
import { Ago } from "../ui/time";

/** A secret with a schema may hold any JSON. */
function valueOf(text: string, secret?: Secret): unknown {
  if (text === "") return undefined;
  return (secret?.schema?.type ?? "string") === "string" ? text : JSON.parse(text);
}

function Editor({ secret, onClose }: { secret?: Secret; onClose: () => void }) {
  const workspace = useWorkspace();
  const save = async (form: FormData) =>
    workspace.call({
      method: secret ? "PATCH" : "PUT",
      path: path`secrets/${secret?.key ?? formText(form, "key")}`,
      body: {
        value: valueOf(formText(form, "value"), secret),
        is_hidden_value: form.has("hidden"),
      },
    });
  return (
    <Dialog
      title={secret ? `Change ${secret.key}` : "New secret"}
      verb="Save"
      onSubmit={save}
      onClose={onClose}
    >
      {!secret && (
        <Field label="Key">
          <input name="key" required autocomplete="off" />
        </Field>
      )}
      <Field label="Value" help={secret && "Leave it empty to keep the present one."}>
        <textarea name="value" rows={4} required={!secret} spellcheck={false} autocomplete="off" />
      </Field>
      <Checkbox name="hidden" checked={secret?.is_hidden_value}>
        Only its creator and administrators may read it
      </Checkbox>
    </Dialog>
  );
}

/** The value is fetched only when asked for. */
function Revealer({ secret }: { secret: Secret }) {
  const workspace = useWorkspace();
  const [value, setValue] = useState<string>();
  const action = useAction();
  const reveal = async () => {
    const whole = await workspace.call<{ value: Json }>({ path: path`secrets/${secret.key}` });
    setValue(asText(whole.value) || "(hidden from you)");
  };
  return (
    <div class="row">
      <code class="value">{value ?? "••••••••"}</code>

      <button class="quiet" onClick={() => (value ? setValue(undefined) : action.run(reveal))}>
        {value ? "Hide" : "Show"}
      </button>
      <Problem error={action.error} />
    </div>
  );
}

export function Secrets() {
  const workspace = useWorkspace();
  const query = useListQuery();
  const list = useLoad<Page<Secret>>(
    { path: "secrets", query: { ...query, _sort: "key" } },
    useConnection(),
  );
  const [editing, setEditing] = useState<{ secret?: Secret }>();
  const [deleting, setDeleting] = useState<string>();
  const mayChange = workspace.mayChange("secrets");
  const closed = () => {
    setEditing(undefined);
    setDeleting(undefined);
    list.reload();
  };
  useTitle("Secrets");
  return (
    <>
      <div class="row heading">
        <h1>Secrets</h1>
        {mayChange && (
          <button class="primary" onClick={() => setEditing({})}>
            New secret
          </button>
        )}
      </div>
      <div class="row">
        <Search label="Search secrets" />
      </div>
      <PagedTable
        list={list}
        whenEmpty={
          <Empty title={query._search ? "No secret matches" : "No secrets yet"}>
            A blueprint reads one with <code>{"{ get_secret: KEY }"}</code>. It is stored encrypted,
            and masked in logs.
          </Empty>
        }
        columns={
          <>
            <th>Key</th>
            <th>Value</th>
            <th class="wide-only">Changed</th>
            {mayChange && <td />}
          </>
        }
        row={(secret) => (
          <tr key={`${secret.key} ${secret.updated_at}`}>
            <th scope="row">
              {secret.key} {secret.is_hidden_value && <span class="chip">hidden</span>}
            </th>
            <td>
              <Revealer secret={secret} />
            </td>
            <td class="wide-only muted">
              <Ago time={secret.updated_at} />
            </td>
            {mayChange && (
              <td>
                <div class="row end">
                  <button onClick={() => setEditing({ secret })}>Change</button>
                  <button onClick={() => setDeleting(secret.key)}>Delete</button>
                </div>
              </td>
            )}
          </tr>
        )}
      />
      {editing && <Editor secret={editing.secret} onClose={closed} />}
      {deleting && (
        <Dialog
          title={`Delete ${deleting}?`}
          verb="Delete"
          dangerous
          onClose={closed}
          onSubmit={() => workspace.call({ method: "DELETE", path: path`secrets/${deleting}` })}
        >
          <p>Operations that read this secret will fail.</p>
        </Dialog>
      )}
    </>
  );
}
