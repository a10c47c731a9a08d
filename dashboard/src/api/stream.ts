import { createContext } from "preact";
import { useCallback, useContext, useEffect, useRef, useState } from "preact/hooks";

import { apiUrl } from "./client";
import type { DeploymentStatus, Execution, InstanceState, LogEntry } from "./types";
import { useWorkspace } from "./workspace";

interface Messages {
  event: LogEntry;
  log: LogEntry;
  instance: InstanceState;
  execution: Execution;
  deployment: DeploymentStatus;
  deployment_deleted: { id: string };
}

export type Listeners = { [Kind in keyof Messages]?: (message: Messages[Kind]) => void } & {
  /** What was heard before may be out of date. */
  connected?: () => void;
};

export const ConnectionContext = createContext<(lost: boolean) => void>(() => undefined);

const RECONNECT_AFTER_MS = 1000;

/**
 * Follows the manager's event stream, and returns a number that grows with each connection: load
 * again when it does, and nothing is missed. A browser has six connections for a host, so a page has
 * one stream and a hidden page none.
 */
export function useStream(
  about: { deployment_id?: string; execution_id?: string },
  listeners: Listeners,
): number {
  const workspace = useWorkspace();
  const setLost = useContext(ConnectionContext);
  const [connections, setConnections] = useState(0);
  const latest = useRef(listeners);
  latest.current = listeners;
  const { deployment_id, execution_id } = about;

  useEffect(() => {
    const kinds = Object.keys(latest.current).filter((kind) => kind !== "connected");
    const type = kinds.map((kind) => kind.replace("_deleted", ""));
    let source: EventSource | undefined;
    let timer: number | undefined;
    let lastId = "";

    const connected = () => {
      setLost(false);
      latest.current.connected?.();
      setConnections((count) => count + 1);
    };
    const deliver = ({ type: kind, data, lastEventId }: MessageEvent<string>) => {
      // Only a log must be whole. Elsewhere loading afresh is quicker than hearing all that was missed.
      if (execution_id) lastId = lastEventId;
      const listener = latest.current[kind as keyof Messages] as (message: unknown) => void;
      listener(JSON.parse(data));
    };
    const disconnect = () => {
      source?.close();
      clearTimeout(timer);
    };
    const connect = () => {
      disconnect();
      if (document.hidden) return;
      const query = { _tenant: workspace.tenant, deployment_id, execution_id, type };
      source = new EventSource(apiUrl("stream", { ...query, _last_event_id: lastId }));
      for (const kind of kinds) source.addEventListener(kind, deliver);
      source.addEventListener("open", connected);
      source.addEventListener("reset", connected);
      source.addEventListener("error", () => {
        disconnect();
        timer = setTimeout(connect, RECONNECT_AFTER_MS);
        // EventSource does not say why. This call tells a dead manager from an ended login. If only
        // the stream is refused, loading again at each try keeps the page current.
        workspace.call({ path: "session" }).then(connected, () => setLost(true));
      });
    };

    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      document.removeEventListener("visibilitychange", connect);
      disconnect();
    };
  }, [workspace, setLost, deployment_id, execution_id]);

  return connections;
}

/** A count of changes that grows at once for the first of a burst, then at most once in `pauseMs`. */
export function useRevision(pauseMs: number): [number, () => void] {
  const [revision, setRevision] = useState(0);
  const next = useRef({ due: false, notBefore: 0 });
  const changed = useCallback(() => {
    if (next.current.due) return;
    next.current.due = true;
    setTimeout(() => {
      next.current = { due: false, notBefore: performance.now() + pauseMs };
      setRevision((count) => count + 1);
    }, next.current.notBefore - performance.now());
  }, [pauseMs]);
  return [revision, changed];
}

/** For a page with nothing to follow, which should still notice a lost connection. */
export function useConnection(): number {
  return useStream({}, { deployment_deleted: () => undefined });
}
