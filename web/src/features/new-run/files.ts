import type { DeckText } from "@/api/decks";
import { formatBytes } from "@/text/format";

const kinds = {
  inputCgyro: { filename: "input.cgyro", limit: 2 ** 20 },
  inputGacode: { filename: "input.gacode", limit: 2 ** 24 },
};

/** Whether text is of an input.gacode, which names its first section so. */
export const isProfiles = (text: string) => /^#\s*nexp\s*$/m.test(text);

/** Unlike Blob.text, this follows a byte-order mark to UTF-16, as the solver does. */
const textOf = (file: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(reader.error?.message));
    reader.readAsText(file);
  });

/** Reads a deck, its profiles, or both. What a file holds tells which it is, whatever its name. */
export async function readDeckFiles(files: readonly File[]): Promise<Partial<DeckText>> {
  // A whole run directory may have been selected.
  const named = files.filter(({ name }) => /^input\.(cgyro|gacode)$/.test(name));
  const deck: Partial<DeckText> = {};
  for (const file of files.length > 2 && named.length > 0 ? named : files) {
    const head = await textOf(file.slice(0, 2 ** 16));
    if (!head) throw new Error(`${file.name} is empty.`);
    if (head.includes("\0") && !isProfiles(head)) {
      throw new Error(
        `${file.name} is not plain text in UTF-8, or in UTF-16 with a byte-order mark.`,
      );
    }
    const kind = file.name.includes(".gacode") || isProfiles(head) ? "inputGacode" : "inputCgyro";
    const { filename, limit } = kinds[kind];
    if (file.size > limit) {
      throw new Error(
        `${file.name} has ${formatBytes(file.size)}, and an ${filename} may have ${formatBytes(limit)}.`,
      );
    }
    if (kind in deck)
      throw new Error(`More than one of these files is an ${filename}. Choose one.`);
    deck[kind] = await textOf(file);
  }
  return deck;
}
