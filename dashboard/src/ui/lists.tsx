import type { ComponentChildren } from "preact";

import type { Loaded } from "../api/calls";
import type { Page } from "../api/types";
import { changeQuery, useRoute } from "../shell/route";
import { Awaiting, Empty } from "./notices";

// A list's search and page are in the address, so a link or the back button brings them back.

const PAGE_SIZE = 25;

export function useListQuery(): { _search: string; _size: number; _offset: number } {
  const { query } = useRoute();
  const page = Math.max(Math.floor(Number(query.get("page"))) || 1, 1);
  return { _search: query.get("q") ?? "", _size: PAGE_SIZE, _offset: (page - 1) * PAGE_SIZE };
}

export function Search({ label }: { label: string }) {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={useListQuery()._search}
      onInput={({ currentTarget }) =>
        changeQuery({ q: currentTarget.value, page: undefined }, "replace")
      }
    />
  );
}

function Pager({ page }: { page: Page<unknown> }) {
  const { _offset } = useListQuery();
  const { total } = page.metadata.pagination;
  if (total <= PAGE_SIZE && _offset === 0) return null;
  const number = _offset / PAGE_SIZE + 1;
  const last = Math.max(Math.ceil(total / PAGE_SIZE), 1);
  return (
    <nav class="row end" aria-label="Pages">
      <span class="muted">
        Page {number} of {last}
      </span>
      <button
        disabled={number === 1}
        onClick={() => changeQuery({ page: Math.min(number - 1, last) })}
      >
        Previous
      </button>
      <button disabled={number >= last} onClick={() => changeQuery({ page: number + 1 })}>
        Next
      </button>
    </nav>
  );
}

/** One page of a list. `columns` are the cells of the heading, and `row` gives a whole `<tr>`. */
export function PagedTable<T>(props: {
  list: Loaded<Page<T>>;
  columns: ComponentChildren;
  row: (item: T) => ComponentChildren;
  whenEmpty: ComponentChildren;
}) {
  const page = props.list.data;
  if (!page) return <Awaiting loaded={props.list} />;
  return (
    <>
      {page.items.length > 0 ? (
        <table class="card">
          <thead>
            <tr>{props.columns}</tr>
          </thead>
          <tbody>{page.items.map(props.row)}</tbody>
        </table>
      ) : page.metadata.pagination.total > 0 ? (
        <Empty title="The list ends before this page" />
      ) : (
        props.whenEmpty
      )}
      <Pager page={page} />
    </>
  );
}
