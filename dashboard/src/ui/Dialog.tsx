import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

import { useAction } from "../api/calls";
import { Problem } from "./notices";

/** A modal form. It closes once `onSubmit` has succeeded, and otherwise shows why not. */
export function Dialog(props: {
  title: string;
  verb: string;
  dangerous?: boolean;
  onSubmit: (form: FormData) => Promise<unknown>;
  onClose: () => void;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const action = useAction();
  const close = () => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={props.onClose}>
      <form class="stack" onSubmit={action.submit((form) => props.onSubmit(form).then(close))}>
        <h2 id={titleId}>{props.title}</h2>
        {props.children}
        <Problem error={action.error} />
        <div class="row end">
          <button type="button" onClick={close}>
            Close
          </button>
          <button class={props.dangerous ? "danger" : "primary"} disabled={action.busy}>
            {props.verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
