// Reads input.cgyro with the solver's own patterns, from core/problem/input/syntax.hpp. The solver
// alone judges a deck: this only finds the keys and values, so that they can be shown and changed.

import syntax from "@/gen/deck_syntax.json";

/** The parts of a line, which add up to its text. */
export interface Line {
  /** Blanks, and the byte-order mark. */
  indent: string;
  /** As typed. Empty unless the line is an assignment. */
  key: string;
  /** The equals sign and the blanks around it. */
  equals: string;
  /** On a line that is not an assignment, whatever stands before the comment. */
  value: string;
  /** Blanks, and a namelist's commas. */
  trailer: string;
  comment: string;
  ending: string;
}

const linePattern = new RegExp(syntax.line.join(""), "g");
const numberPattern = new RegExp(syntax.number);

/** The last line has no ending, and is empty if the text ends with one. */
export function parseLines(text: string): Line[] {
  const lines: Line[] = [];
  for (const match of text.matchAll(linePattern)) {
    const part = (name: keyof typeof syntax.groups) => match[syntax.groups[name]] ?? "";
    lines.push({
      indent: part("indent"),
      key: part("key"),
      equals: part("equals") + part("gap"),
      value: part("value"),
      trailer: part("trailer"),
      comment: part("comment"),
      ending: part("ending"),
    });
    if (!part("ending")) break;
  }
  return lines;
}

export const printLines = (lines: readonly Line[]) =>
  lines
    .map((l) => l.indent + l.key + l.equals + l.value + l.trailer + l.comment + l.ending)
    .join("");

/** The solver ignores the case of ASCII letters only. */
export const keyOf = (line: Line) =>
  line.key.replace(/[a-z]+/g, (letters) => letters.toUpperCase());

/** Each key's value as typed. The last of a repeated key wins. */
export function readValues(text: string): Map<string, string> {
  const assignments = parseLines(text).filter((line) => line.key);
  return new Map(assignments.map((line) => [keyOf(line), line.value]));
}

/** Reads `+1.5`, `16.` and `1.0d-3`, and nothing that the solver refuses. */
export function parseNumber(text: string): number | undefined {
  const [, digits, , , exponent = "0"] = numberPattern.exec(text) ?? [];
  const value = digits ? Number(`${digits}e${exponent}`) : NaN;
  return Number.isFinite(value) ? value : undefined;
}
