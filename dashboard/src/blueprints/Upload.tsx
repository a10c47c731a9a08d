import { useState } from "preact/hooks";

import { useAction } from "../api/calls";
import { path } from "../api/client";
import { useConnection } from "../api/stream";
import type { Diagnostic } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { Field } from "../forms/Fields";
import { formText } from "../forms/parameters";
import { useTitle } from "../shell/route";
import { Diagnostics } from "../ui/Diagnostics";
import { Icon } from "../ui/Icon";
import { Empty, Problem } from "../ui/notices";
import { countOf } from "../ui/text";
import { type Bundle, bundleOf } from "./bundle";

interface Uploaded {
  id: string;
  diagnostics?: Diagnostic[];
}

function FileButton(props: { label: string; folder?: boolean; onPick: (files: File[]) => void }) {
  return (
    <label class="button">
      {props.label}
      <input
        type="file"
        class="unseen"
        multiple
        {...(props.folder && { webkitdirectory: true })}
        onChange={({ currentTarget }) => {
          props.onPick([...(currentTarget.files ?? [])]);
          currentTarget.value = ""; // Or picking the same file after mending it would go unnoticed.
        }}
      />
    </label>
  );
}

export function Upload() {
  const workspace = useWorkspace();
  const [bundle, setBundle] = useState<Bundle>();
  const [uploaded, setUploaded] = useState<Uploaded>();
  const action = useAction();
  useConnection();
  useTitle("Upload a blueprint");
  if (!workspace.mayChange("blueprints"))
    return <Empty title="Your role cannot upload blueprints" />;

  const pick = (files: File[]) =>
    action.run(async () => {
      setUploaded(undefined);
      setBundle(await bundleOf(files));
    });
  const upload = async (form: FormData) => {
    setUploaded(undefined);
    const blueprint = await workspace.call<Uploaded>({
      method: "PUT",
      path: path`blueprints/${formText(form, "id")}`,
      query: { application_file_name: encodeURIComponent(formText(form, "main")) },
      body: bundle?.archive,
    });
    if (blueprint.diagnostics?.length) setUploaded(blueprint);
    else workspace.go(path`blueprints/${blueprint.id}`);
  };
  const diagnostics = action.error?.diagnostics ?? uploaded?.diagnostics ?? [];
  const candidates = [...(bundle?.sources.keys() ?? [])].filter((file) => !file.includes("/"));

  return (
    <div class="narrow stack">
      <h1>Upload a blueprint</h1>
      <form class="card stack" onSubmit={action.submit(upload)}>
        <div
          class="drop-zone"
          onDragOver={(event) => event.preventDefault()}
          onDrop={(event) => {
            event.preventDefault();
            pick([...(event.dataTransfer?.files ?? [])]);
          }}
        >
          <p>
            {bundle ? (
              <strong>{bundle.name}</strong>
            ) : (
              "Drop a zip, tar or CSAR archive here, or a YAML file."
            )}
          </p>
          <div class="row">
            <FileButton label="Choose a file" onPick={pick} />
            <FileButton label="Choose a folder" folder onPick={pick} />
          </div>
        </div>
        {bundle && (
          <div key={bundle.name} class="stack">
            <Field label="Name">
              <input name="id" required defaultValue={bundle.name.replace(/[^\w.-]+/g, "-")} />
            </Field>
            <Field
              label="Main file"
              help="Leave it empty for blueprint.yaml, the only YAML file, or a CSAR's entry."
            >
              <input name="main" list="main-files" autocomplete="off" />
              <datalist id="main-files">
                {candidates.map((file) => (
                  <option key={file} value={file} />
                ))}
              </datalist>
            </Field>
            <div class="row end">
              <button class="primary" disabled={action.busy}>
                Upload
              </button>
            </div>
          </div>
        )}
      </form>
      {uploaded && (
        <div class="notice good" role="status">
          <Icon name="good" />
          <span>
            Uploaded, with {countOf(diagnostics.length, "warning")}.{" "}
            <a href={workspace.link(path`blueprints/${uploaded.id}`)}>Deploy it</a>
          </span>
        </div>
      )}
      {diagnostics.length > 0 ? (
        <Diagnostics diagnostics={diagnostics} sources={(file) => bundle?.sources.get(file)} />
      ) : (
        <Problem error={action.error} />
      )}
    </div>
  );
}
