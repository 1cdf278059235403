export const stateFilters = [
  { id: "all", name: "All", states: [] },
  { id: "running", name: "Running", states: ["STARTING", "RUNNING", "SUSPENDING", "CANCELLING"] },
  { id: "queued", name: "Queued", states: ["QUEUED"] },
  { id: "succeeded", name: "Finished", states: ["SUCCEEDED"] },
  { id: "failed", name: "Failed", states: ["FAILED"] },
  { id: "stopped", name: "Stopped", states: ["SUSPENDED", "CANCELLED"] },
];

export interface Search {
  text?: string;
  state?: string;
  kind?: string;
  owner?: string;
  /** "0" leaves out the points of scans. */
  points?: string;
}

const quote = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** The filter of ListJobs. A job must have every word of the text, which is never read as syntax. */
export function filterOf({ text = "", state, kind, owner, points }: Search): string {
  const terms = text.split(/\s+/).filter(Boolean).map(quote);
  const states = stateFilters.find(({ id }) => id === state)?.states ?? [];
  if (states.length > 0) terms.push(`(${states.map((name) => `state = ${name}`).join(" OR ")})`);
  if (kind === "linear" || kind === "nonlinear")
    terms.push(`nonlinear = ${String(kind === "nonlinear")}`);
  if (owner) terms.push(`owner = ${quote(owner)}`);
  if (points === "0") terms.push('scan = ""');
  return terms.join(" AND ");
}
