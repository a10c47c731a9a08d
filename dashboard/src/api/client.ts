import type { Diagnostic } from "./types";

export type Query = Record<string, string | number | boolean | string[] | undefined>;

export interface Call {
  path: string;
  method?: string;
  query?: Query;
  body?: unknown;
}

export class ApiError extends Error {
  /** `status` is 0 when there was no answer. */
  constructor(
    message: string,
    readonly status = 0,
    readonly diagnostics: Diagnostic[] = [],
  ) {
    super(message);
  }

  static from(thrown: unknown): ApiError {
    if (thrown instanceof ApiError) return thrown;
    return new ApiError(thrown instanceof Error ? thrown.message : String(thrown), 400);
  }
}

/** path`secrets/${key}`: whatever is put in stays one segment. */
export function path(parts: TemplateStringsArray, ...names: string[]): string {
  return String.raw(parts, ...names.map(encodeURIComponent));
}

export function searchParameters(query: Query): URLSearchParams {
  const parameters = new URLSearchParams();
  for (const [name, given] of Object.entries(query)) {
    for (const value of [given].flat()) {
      if (value !== undefined && value !== "") parameters.append(name, String(value));
    }
  }
  return parameters;
}

/** Relative to the page, so that a proxy may serve both under any prefix. */
export function apiUrl(route: string, query: Query = {}): URL {
  const url = new URL(`api/v3.1/${route}`, document.baseURI);
  url.search = searchParameters(query).toString();
  return url;
}

export async function request<T>(call: Call, headers: Record<string, string> = {}): Promise<T> {
  const { method = "GET", body } = call;
  let reply: Response;
  let text: string;
  try {
    reply = await fetch(apiUrl(call.path, call.query), {
      method,
      // X-Requested-With keeps the browser from asking for a password itself.
      headers: { "Content-Type": "application/json", "X-Requested-With": "dashboard", ...headers },
      body: body instanceof Blob ? body : JSON.stringify(body),
    });
    text = await reply.text();
  } catch {
    throw new ApiError("The manager cannot be reached.");
  }
  if (reply.ok) return JSON.parse(text || "null") as T;
  if (!reply.headers.get("Content-Type")?.includes("json")) {
    throw new ApiError(`The server answered ${reply.status} ${reply.statusText}.`, reply.status);
  }
  const refusal = JSON.parse(text) as { message: string; diagnostics?: Diagnostic[] };
  throw new ApiError(refusal.message, reply.status, refusal.diagnostics);
}
