import { useQueries } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link } from "wouter";
import { isGone } from "@/api/connection";
import { jobQuery } from "@/api/jobs";
import { runsOf } from "@/features/compare/runs";
import { comparePath, parseSelection } from "@/features/compare/selection";
import { RemoveButton } from "@/ui/Icon";
import { once } from "@/ui/shield";
import { setParameters, useParameter } from "@/ui/url";

/** The jobs that are ticked, which the URL keeps across pages, searches and Back. */
export const useTicked = () => parseSelection(useParameter("ticked"));

export function tick(id: string, ticked: boolean): void {
  const others = parseSelection(new URLSearchParams(location.search).get("ticked") ?? "").filter(
    (other) => other !== id,
  );
  setParameters({ ticked: [...others, ...(ticked ? [id] : [])].join(",") });
}

/** Names every ticked job, as the list may not show it. */
export function Ticked() {
  const ids = useTicked();
  const queries = useQueries({ queries: ids.map(jobQuery) });
  const deleted = ids.find((_, index) => isGone(queries[index]?.error));
  useEffect(() => {
    if (deleted) tick(deleted, false);
  }, [deleted]);
  if (ids.length === 0) return null;
  const runs = runsOf(queries.map(({ data }) => data));
  return (
    <section className="panel toolbar tray ticked" aria-label="Ticked jobs">
      <ul className="chips">
        {ids.map((id) => {
          const name = runs.find(({ job }) => job.id === id)?.name ?? id;
          return (
            <li key={id} className="chip">
              {name}
              <RemoveButton label={`Untick ${name}`} onClick={() => tick(id, false)} />
            </li>
          );
        })}
      </ul>
      <button
        type="button"
        className="button"
        onClick={once(() => setParameters({ ticked: undefined }))}
      >
        Clear
      </button>
      <Link className="button primary" href={comparePath(ids)}>
        Compare {ids.length}
      </Link>
    </section>
  );
}
