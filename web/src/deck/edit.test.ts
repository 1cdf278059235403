import fc from "fast-check";
import { expect, test } from "vitest";
import { removeKeys, setValue } from "./edit";
import { decks, keys, parameters, seeded, values } from "./fixtures";
import { removeSpecies } from "./species";
import { readValues } from "./syntax";

test.each([
  ["\uFEFF ky = 0.3 , ! why\r\nQ=2\r\n", "\uFEFF ky = 0.5 , ! why\r\nQ=2\r\n"],
  ["KY=1\nKY=2\n", "KY=1\nKY=0.5\n"],
  ["KY= # none yet", "KY=0.5 # none yet"],
  ["", "KY=0.5\n"],
  [",", ",\nKY=0.5\n"],
  ["# KY=1", "# KY=1\nKY=0.5\n"],
  ["Z_1=1\r\n", "Z_1=1\r\nKY=0.5\r\n"],
  ["Q = 2\n\nZ_1=1\n", "Q = 2\nKY = 0.5\n\nZ_1=1\n"],
])("setting KY in %j gives %j", (before, after) => {
  expect(setValue(before, "KY", "0.5", ["Q"])).toBe(after);
});

test("a value cannot start a comment or another line", () => {
  for (const typed of ["2 # two", "2\nQ=3", " 2,"]) {
    expect(setValue("KY=1\n", "KY", typed)).toBe("KY=2\n");
  }
});

test("removing a key removes each of its lines, and keeps their comments", () => {
  expect(removeKeys("KY=1\nQ=2\n ky=3 # why\n", ["KY"])).toBe("Q=2\n # why\n");
});

test("edits in the form change just their own keys in the text, and no comment", () => {
  const commentsOf = (text: string) => text.match(/[#!].*/g);
  const edits = fc.array(fc.tuple(keys, fc.option(values), fc.array(keys)), { maxLength: 6 });
  fc.assert(
    fc.property(decks, edits, (deck, steps) => {
      let text = deck.text;
      const expected = new Map(deck.values);
      for (const [key, value, relatives] of steps) {
        text = value === null ? removeKeys(text, [key]) : setValue(text, key, value, relatives);
        if (value === null) expected.delete(key);
        else expected.set(key, value);
      }
      expect(readValues(text)).toEqual(expected);
      expect(commentsOf(text)).toEqual(commentsOf(deck.text));
    }),
    seeded,
  );
});

test("changing a value and changing it back restores the text exactly", () => {
  fc.assert(
    fc.property(decks, values, ({ text, values: originals }, other) => {
      for (const [key, value] of originals) {
        expect(setValue(setValue(text, key, other), key, value)).toBe(text);
      }
    }),
    seeded,
  );
});

test("removing a species renumbers the later ones", () => {
  const before = "N_SPECIES=3\nSCALE_INDEX=3\nZ_1=1\nZ_2=6 # carbon\nDENS_2=.1\nz_3=-1 # e\n";
  expect(removeSpecies(before, 2, parameters)).toBe(
    "N_SPECIES=2\nSCALE_INDEX=2\nZ_1=1\n# carbon\nZ_2=-1 # e\n",
  );
  expect(readValues(removeSpecies(before, 3, parameters)).get("SCALE_INDEX")).toBe("0");
});
