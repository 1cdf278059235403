import { formatCount } from "@/text/format";
import { IconButton } from "./Icon";
import { setParameters, useParameter } from "./url";

interface PagerProps {
  /** From 1. */
  page: number;
  pageSize: number;
  total: number;
}

/** The page that the URL names. */
export const usePage = () => Number(/^[1-9]\d{0,5}$/.exec(useParameter("page"))?.[0] ?? 1);

const turnTo = (page: number) => setParameters({ page: page > 1 ? String(page) : undefined });

export function Pager({ page, pageSize, total }: PagerProps) {
  const last = Math.ceil(total / pageSize);
  const [from, to] = [(page - 1) * pageSize + 1, Math.min(page * pageSize, total)];
  return (
    <nav className="pager" aria-label="Pages">
      <span role="status">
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
