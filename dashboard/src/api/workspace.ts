import { createContext } from "preact";
import { useContext } from "preact/hooks";

import { ApiError, type Call, type Query, request, searchParameters } from "./client";
import type { Session } from "./types";

/** One user in one tenant. */
export class Workspace {
  constructor(
    readonly session: Session,
    readonly tenant: string,
    private readonly onLoggedOut: () => void,
  ) {}

  async call<T>(call: Call): Promise<T> {
    try {
      return await request<T>(call, {
        Tenant: this.tenant,
        "X-CSRF-Token": this.session.csrf_token,
      });
    } catch (error) {
      if (error instanceof ApiError && error.status === 401) this.onLoggedOut();
      throw error;
    }
  }

  /** Whether the user's role may change this kind of thing. */
  mayChange(resource: "blueprints" | "deployments" | "executions" | "secrets"): boolean {
    return this.session.tenants[this.tenant]?.permissions.includes(`${resource}:write`) ?? false;
  }

  /** The address of a page of the dashboard. */
  link(page: string, query: Query = {}): string {
    const search = searchParameters(query).toString();
    return `#/${encodeURIComponent(this.tenant)}/${page}${search && "?"}${search}`;
  }

  go(page: string): void {
    location.hash = this.link(page);
  }
}

export const WorkspaceContext = createContext<Workspace | null>(null);

export function useWorkspace(): Workspace {
  const workspace = useContext(WorkspaceContext);
  if (!workspace) throw new Error("nobody is logged in");
  return workspace;
}
