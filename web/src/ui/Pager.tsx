import { useEffect, type RefObject } from "react";
import { formatCount } from "@/text/format";
import { IconButton } from "./Icon";
import { setParameters, useParameter } from "./url";

interface PagerProps {
  /** From 1. */
  page: number;
  pageSize: number;
  total: number;
  /** Given to the pager under a list: where the next page begins. */
  top?: RefObject<HTMLElement | null>;
}

/** The page that the URL names. */
export const usePage = () => Number(/^[1-9]\d{0,5}$/.exec(useParameter("page"))?.[0] ?? 1);

const setPage = (page: number) => setParameters({ page: page > 1 ? String(page) : undefined });

/** A page past the last, as after a deletion or from an old link, gives way to the last. */
export function useLastPageAtMost(pageSize: number, total: number | undefined): void {
  const page = usePage();
  const last = total === undefined ? page : Math.max(Math.ceil(total / pageSize), 1);
  useEffect(() => {
    if (page > last) setPage(last);
  }, [page, last]);
}

export function Pager({ page, pageSize, total, top }: PagerProps) {
  const last = Math.ceil(total / pageSize);
  const [from, to] = [(page - 1) * pageSize + 1, Math.min(page * pageSize, total)];
  function turnTo(next: number) {
    setPage(next);
    top?.current?.scrollIntoView();
  }
  if (page > last || (top && last === 1)) return null;
  return (
    <nav className="pager" aria-label={top ? "Pages, below the list" : "Pages"}>
      <span role={top ? undefined : "status"}>
        {formatCount(from)}–{formatCount(to)} of {formatCount(total)}
      </span>
      {last > 1 && (
        <>
          <IconButton
            icon="first"
            label="First page"
            disabled={page <= 1}
            onClick={() => turnTo(1)}
          />
          <IconButton
            icon="back"
            label="Previous page"
            disabled={page <= 1}
            onClick={() => turnTo(page - 1)}
          />
          <IconButton
            icon="forward"
            label="Next page"
            disabled={page >= last}
            onClick={() => turnTo(page + 1)}
          />
          <IconButton
            icon="last"
            label="Last page"
            disabled={page >= last}
            onClick={() => turnTo(last)}
          />
        </>
      )}
    </nav>
  );
}
