// How the branches that come with a scan are drawn and listed.

import type { Branch, Scan, ScanPoint } from "@/gen/larmor/v1/scan_pb";
import type { ModeAnswer } from "@/gen/larmor/v1/summary_pb";

export interface FollowedBranch extends Pick<Branch, "name" | "number"> {
  modes: ReadonlyMap<ScanPoint, ModeAnswer>;
}

/** The branches through each point, along the axes that are marked. */
export function branchesThrough(scan: Scan, isAlong: readonly boolean[]) {
  const through = new Map<ScanPoint, FollowedBranch[]>();
  for (const { axis, name, number, points, modes } of scan.branches) {
    if (!isAlong[axis]) continue;
    const branch = { name, number, modes: new Map<ScanPoint, ModeAnswer>() };
    points.forEach((place, i) => {
      const point = scan.points[place];
      const mode = point?.answer?.eigenvalues[modes[i] ?? 0];
      if (!point || !mode) return;
      branch.modes.set(point, mode);
      through.set(point, [...(through.get(point) ?? []), branch]);
    });
  }
  return (point: ScanPoint) => through.get(point) ?? [];
}

/** Its name, with its number if that does not tell it from the others on its curve. */
export function labelOf({ name, number }: FollowedBranch, onCurve: readonly FollowedBranch[]) {
  if (!name) return onCurve.length > 1 ? `Branch ${number}` : "";
  return onCurve.filter((other) => other.name === name).length > 1 ? `${name} #${number}` : name;
}
