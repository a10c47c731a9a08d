import type { ComponentChildren } from "preact";

import type { Loaded } from "../api/calls";
import type { ApiError } from "../api/client";
import { Diagnostics } from "./Diagnostics";
import { Icon } from "./Icon";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <div class="muted">{children}</div>
    </div>
  );
}

export function Problem({ error }: { error?: ApiError }) {
  if (!error) return null;
  if (error.diagnostics.length > 0) return <Diagnostics diagnostics={error.diagnostics} />;
  return (
    <div class="notice bad" role="alert">
      <Icon name="bad" />
      <span>{error.message}</span>
    </div>
  );
}

/** What stands in for data that has not come. */
export function Awaiting({ loaded }: { loaded: Loaded<unknown> }) {
  return loaded.error ? <Problem error={loaded.error} /> : <p class="loading muted">Loading…</p>;
}
