import { useState } from "preact/hooks";

import { useAction } from "../api/calls";
import { path } from "../api/client";
import { hasEnded } from "../api/states";
import type { Execution } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { Checkbox } from "../forms/Fields";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/notices";

/** Cancel while it runs; resume once it has failed or been cancelled. */
export function ExecutionControls({ execution }: { execution: Execution }) {
  const workspace = useWorkspace();
  const resuming = useAction();
  const [cancelling, setCancelling] = useState(false);
  if (!workspace.mayChange("executions") || execution.status === "terminated") return null;
  const act = (action: string) =>
    workspace.call({ method: "POST", path: path`executions/${execution.id}`, body: { action } });
  return (
    <>
      {hasEnded(execution) ? (
        <button
          class="primary"
          disabled={resuming.busy}
          onClick={() => resuming.run(() => act("resume"))}
        >
          Resume
        </button>
      ) : (
        <button onClick={() => setCancelling(true)}>Cancel</button>
      )}
      <Problem error={resuming.error} />
      {cancelling && (
        <Dialog
          title={`Cancel ${execution.workflow_id}?`}
          verb="Cancel the execution"
          dangerous
          onClose={() => setCancelling(false)}
          onSubmit={(form) => act(form.has("kill") ? "kill" : "cancel")}
        >
          <p>No more operations start. You can resume it later.</p>
          <Checkbox name="kill">Also kill the operations that are running</Checkbox>
        </Dialog>
      )}
    </>
  );
}
