import { expect, test, vi } from "vitest";
import { readDeckFiles } from "./files";

// Node has no FileReader. e2e/new-run.spec.ts tests what a browser's makes of each encoding.
vi.stubGlobal(
  "FileReader",
  class {
    result = "";
    onload?: () => void;
    async readAsText(blob: Blob) {
      this.result = await blob.text();
      this.onload?.();
    }
  },
);

const profiles = "#  *original : x\r\n# nexp\r\n51\r\n";
const file = (name: string, content: string | Uint8Array<ArrayBuffer>) => new File([content], name);

test("files are told apart by what they hold", async () => {
  expect(
    await readDeckFiles([file("shot.txt", profiles), file("input (1).txt", "\uFEFFKY=1")]),
  ).toEqual({ inputCgyro: "KY=1", inputGacode: profiles });
});

test("of a whole run directory, only the input is read", async () => {
  const files = [
    file("bin.cgyro.freq", "\0"),
    file("input.cgyro", "KY=1"),
    file("input.cgyro.gen", "1 KY"),
  ];
  expect(await readDeckFiles(files)).toEqual({ inputCgyro: "KY=1" });
});

test.each([
  [[file("deck", "")], "deck is empty"],
  [[file("deck", new Uint8Array([75, 0, 89, 0]))], "deck is not plain text"],
  [[file("deck", "#".repeat(2 ** 21))], "deck has 2.00 MiB, and an input.cgyro may have 1.00 MiB"],
  [[file("a", "KY=1"), file("b", "KY=2")], "More than one of these files is an input.cgyro"],
])("refusal %# names its cause", async (files, message) => {
  await expect(readDeckFiles(files)).rejects.toThrow(message);
});
