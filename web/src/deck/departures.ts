import type { Parameter } from "@/gen/larmor/v1/parameters_pb";
import type { KeyChange, RunSummary } from "@/gen/larmor/v1/summary_pb";
import { setValue } from "./edit";
import { parseNumber, readValues } from "./syntax";

/** A key whose value in a run's input is not the one that made its answer. */
export interface Departure {
  key: string;
  inRun: string;
  inInput: string;
  /** Where the value comes from, unless that is input.cgyro. */
  file?: string;
}

const show = (value?: number) => (value === undefined ? "unused" : String(value));

/**
 * Compares the deck's own lines with the summary. Only the solver knows defaults and profiles, so what
 * differs there comes from its `changes`.
 */
export function departures(
  deck: string,
  { parameters, keptSettings, solver }: RunSummary,
  changes: readonly KeyChange[] = [],
): Departure[] {
  const found = new Map<string, Departure>();
  for (const { key, before, after, fromProfiles } of changes) {
    const file = fromProfiles ? "input.gacode" : undefined;
    found.set(key, { key, inRun: show(before), inInput: show(after), file });
  }
  // CGYRO's files state its parameters to five digits.
  const tolerance = solver === "cgyro" ? 1e-4 : 1e-12;
  const typed = readValues(deck);
  for (const [key, value] of Object.entries(parameters)) {
    // An end time makes no row what it is.
    if (key === "MAX_TIME") continue;
    const text = typed.get(key);
    const agrees =
      text === undefined
        ? !(key in keptSettings)
        : Math.abs((parseNumber(text) ?? NaN) - value) <= tolerance * Math.abs(value);
    if (!agrees) found.set(key, { key, inRun: show(value), inInput: text ?? "not set" });
  }
  return [...found.values()].toSorted((a, b) => a.key.localeCompare(b.key));
}

/** A job's deck with the end time that it was last given, and the values that made its answer. */
export function deckOfRun(
  deck: string,
  schema: readonly Parameter[],
  until: number,
  summary?: RunSummary,
): string {
  const typed = readValues(deck);
  const values: Record<string, number> = { ...summary?.parameters, MAX_TIME: until };
  return schema.reduce((text, { key, default: byDefault }) => {
    const [value, written] = [values[key], typed.get(key)];
    const inDeck = written === undefined ? byDefault : parseNumber(written);
    return value === undefined || value === inDeck ? text : setValue(text, key, String(value));
  }, deck);
}
