import type { SubmitEventHandler } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { ApiError, type Call } from "./client";
import { useWorkspace } from "./workspace";

export interface Loaded<T> {
  data?: T;
  error?: ApiError;
  reload: () => void;
}

/**
 * Asks whenever `call` or `revision` changes, and keeps the old answer until the new one is here.
 * Revisions that arrive during a request cause one more, so a slow one is never starved.
 */
export function useLoad<T>(call: Call | null, revision: unknown = 0): Loaded<T> {
  const workspace = useWorkspace();
  const [state, setState] = useState<Omit<Loaded<T>, "reload">>({});
  const reload = useRef<(() => void) | null>(null);
  const key = call && JSON.stringify(call);

  useEffect(() => {
    if (key === null) return;
    const run = { current: true, busy: false, wanted: 0 };
    const load = async () => {
      run.wanted += 1;
      if (run.busy) return;
      run.busy = true;
      for (let served = 0; served !== run.wanted;) {
        served = run.wanted;
        const next = await workspace.call<T>(JSON.parse(key) as Call).then(
          (data) => ({ data }),
          (thrown: unknown) => ({ error: ApiError.from(thrown) }),
        );
        if (!run.current) return;
        // The notice about the connection says enough, and what we last knew stays in view.
        const unreachable = "error" in next && (next.error.status === 0 || next.error.status > 501);
        setState((old) => (unreachable && old.data !== undefined ? old : next));
      }
      run.busy = false;
    };
    reload.current = () => void load();
    return () => {
      run.current = false;
      reload.current = null;
    };
  }, [workspace, key]);

  useEffect(() => reload.current?.(), [workspace, key, revision]);

  return { ...state, reload: () => reload.current?.() };
}

export interface Action {
  busy: boolean;
  error?: ApiError;
  run: (work: () => Promise<unknown>) => void;
  /** For a form's `onSubmit`. */
  submit: (work: (form: FormData) => Promise<unknown>) => SubmitEventHandler<HTMLFormElement>;
}

/** Something that the user does, with its progress and its failure. */
export function useAction(): Action {
  const [state, setState] = useState<Pick<Action, "busy" | "error">>({ busy: false });
  const attempt = async (work: () => Promise<unknown>) => {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (thrown) {
      setState({ busy: false, error: ApiError.from(thrown) });
    }
  };
  const run: Action["run"] = (work) => void (state.busy || attempt(work));
  const submit: Action["submit"] = (work) => (event) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    run(() => work(form));
  };
  return { ...state, run, submit };
}
