import { results } from "@/api/results";
import { useDetail } from "@/features/physics/detail";
import { quantities } from "@/features/physics/quantities";
import { changesOf } from "@/features/physics/stretches";
import type { Series } from "@/plot/figure";
import { formatTimes } from "@/text/format";
import { useEach, type Run } from "./runs";

/** Draws the series that `pick` takes from each run's data, in that run's name and colour. */
export const overlay = <Data>(
  found: readonly (Run & { data: Data })[],
  pick: (data: Data, run: Run) => Omit<Series, "label" | "color"> | undefined,
): Series[] =>
  found.flatMap(({ data, ...run }) => {
    const series = pick(data, run);
    return series ? { ...series, label: run.name, color: run.color } : [];
  });

/** What a plot of several runs against time has, and the request for histories that follows its zoom. */
export function useTimeline(runs: readonly Run[]) {
  const indices = useEach(runs, results.index).found ?? [];
  const summaries = useEach(runs, results.summary).found ?? [];
  const greatest = (key: "endTime" | "count") =>
    Math.max(0, ...indices.map(({ data }) => data.rows?.[key] ?? 0));
  const timeline = {
    x: { label: quantities.time, extent: [0, greatest("endTime")] as const },
    scope: formatTimes(0, greatest("endTime")),
    changes: summaries.flatMap(({ name, color, data }) =>
      changesOf(data.stretches).map(({ x, text }) => ({ x, color, text: `${name}. ${text}` })),
    ),
  };
  return { timeline, ...useDetail(greatest("count")) };
}
