// Holds the form's reading of a deck to the real solver's: $LARMOR_SOLVER, or that of `make build`.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fromJsonString } from "@bufbuild/protobuf";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { ValidationSchema } from "@/gen/larmor/v1/plan_pb";
import { seeded } from "./fixtures";
import { keyOf, parseLines, parseNumber } from "./syntax";

const solver =
  process.env.LARMOR_SOLVER ?? join(import.meta.dirname, "../../../build/bin/larmor-solve");

/** A mass must be above 0, so the solver's errors tell what it has read for any other value. */
function readBySolver(directory: string, text: string) {
  writeFileSync(join(directory, "input.cgyro"), text);
  const words = [directory, "--check", "--json", "--backend=cpu", "--set=N_SPECIES=9"];
  const { stdout, error } = spawnSync(solver, words, { encoding: "utf8" });
  if (error) throw error;
  return fromJsonString(ValidationSchema, stdout).findings.flatMap(({ line, key, message }) => {
    const value = /=(\S+) must be above 0/.exec(message)?.[1];
    const fault = /expected KEY=VALUE|unknown key|one finite number/.exec(message)?.[0];
    return value || fault ? [[line, key, fault ?? Number(value)]] : [];
  });
}

function readHere(text: string) {
  const lines = parseLines(text);
  return lines.flatMap((line, index) => {
    const [key, value] = [keyOf(line), parseNumber(line.value)];
    const found = (what: string | number) => [[index + 1, key, what]];
    if (!key) return line.value ? found("expected KEY=VALUE") : [];
    if (!/^MASS_[1-9]$/.test(key)) return found("unknown key");
    if (line !== lines.findLast((other) => keyOf(other) === key)) return [];
    return value === undefined || value <= 0 ? found(value ?? "one finite number") : [];
  });
}

const pick = (options: string) => fc.constantFrom(...options.split("|"));
const gap = fc.oneof(
  { arbitrary: pick("|| |\t|\f\v "), weight: 20 },
  { arbitrary: pick("\u00a0|\u0085|\u2028|\uFEFF|,|=|#|!|\r|ſ|0|e"), weight: 1 },
);
const oddLine = fc.tuple(
  ...[gap, pick("MASS_|mass_|Mass_"), pick("1|2|3|4|5|6|7|8|9"), gap, pick("=|=|=|=|=|"), gap],
  ...[pick("-|-|-|-|+|"), pick("1|25|1.|.5|0.125|007|0|.|Infinity|0x1|1_0")],
  ...[pick("||||e2|D-3|d+02|E|e999|e-999|e-310"), gap, pick("||,|,,"), gap],
  ...[pick("||# MASS_1=-9|! ρ\u2028, x"), pick("\n|\r\n|\r|\n\n")],
);

test("odd decks are read as the solver reads them, line by line", () => {
  const directory = mkdtempSync(join(tmpdir(), "larmor-deck-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  let numbers = 0;
  fc.assert(
    fc.property(fc.array(oddLine, { minLength: 16, maxLength: 16 }), (lines) => {
      const text = lines.flat().join("");
      const read = readBySolver(directory, text);
      expect(readHere(text)).toEqual(read);
      numbers += read.filter(([, , what]) => typeof what === "number").length;
    }),
    { ...seeded, numRuns: 40, endOnFailure: true },
  );
  expect(numbers).toBeGreaterThan(50);
});
