// Changes to a deck's text that leave all else, and every comment, as it was typed.

import { keyOf, parseLines, printLines, type Line } from "./syntax";

const blankLine: Line = {
  indent: "",
  key: "",
  equals: "",
  value: "",
  trailer: "",
  comment: "",
  ending: "",
};

/**
 * Gives a key a value. A new key goes after the last of its `relatives` that the deck has, or else
 * at the end. What would be a comment or another line is left out of the value.
 */
export function setValue(
  text: string,
  key: string,
  typed: string,
  relatives: readonly string[] = [],
): string {
  const value = parseLines(`${key}=${typed}`)[0]?.value ?? "";
  const lines = parseLines(text);
  const existing = lines.findLast((line) => keyOf(line) === key);
  if (existing) {
    existing.value = value;
    return printLines(lines);
  }

  const ending = lines.find((line) => line.ending)?.ending ?? "\n";
  const relative = lines.findLast((line) => relatives.includes(keyOf(line)));
  const last = lines.at(-1);
  if (!relative && last?.key === "" && !last.value && !last.trailer && !last.comment) {
    return `${text}${key}=${value}${ending}`;
  }
  const previous = relative ?? last ?? { ...blankLine };
  previous.ending ||= ending;
  const added = {
    ...blankLine,
    key,
    equals: relative?.equals ?? "=",
    value,
    ending: previous.ending,
  };
  return printLines(lines.toSpliced(lines.indexOf(previous) + 1, 0, added));
}

/** Returns keys to their defaults, by removing every assignment to them. Comments stay. */
export function removeKeys(text: string, keys: readonly string[]): string {
  return printLines(
    parseLines(text).flatMap((line) => {
      if (!keys.includes(keyOf(line))) return [line];
      const { indent, comment, ending } = line;
      return comment ? [{ ...blankLine, indent, comment, ending }] : [];
    }),
  );
}

export function renameKeys(text: string, names: ReadonlyMap<string, string>): string {
  return printLines(
    parseLines(text).map((line) => ({ ...line, key: names.get(keyOf(line)) ?? line.key })),
  );
}
