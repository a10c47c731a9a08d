import { useEffect, useState } from "preact/hooks";

import { type Query, searchParameters } from "../api/client";

/** `#/TENANT/deployments/shop?node=web`. The fragment needs no help from a server or a proxy. */
export interface Route {
  segments: string[];
  query: URLSearchParams;
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

function split(): [string, URLSearchParams] {
  const [page = "", ...search] = location.hash.slice(1).split("?");
  return [page, new URLSearchParams(search.join("?"))];
}

function current(): Route {
  const [page, query] = split();
  return { segments: page.split("/").filter(Boolean).map(decoded), query };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = () => setRoute(current());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

/** Use `replace` for typing, or the back button would undo it letter by letter. */
export function changeQuery(changes: Query, how: "assign" | "replace" = "assign"): void {
  const [page, query] = split();
  for (const name of Object.keys(changes)) query.delete(name);
  for (const [name, value] of searchParameters(changes)) query.append(name, value);
  const search = query.toString();
  location[how](`#${page}${search && "?"}${search}`);
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Tutti`;
  }, [title]);
}
