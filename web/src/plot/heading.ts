// What an exported image or file says of where it came from.

import type { Figure } from "./figure";

export interface Heading {
  title: string;
  /** The run, the runs or the scan. */
  subject: string;
}

/** The lines under an image's title. */
export const captionOf = ({ subject }: Heading, { scope, changes = [] }: Figure): string[] =>
  [
    [subject, scope].filter(Boolean).join(" · "),
    ...changes.map(({ text }, index) => `[${index + 1}] ${text}`),
  ].filter(Boolean);

// Three such parts stay within the 255 bytes that a file's name may have.
const mostBytes = 80;

function slug(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+(\.\d+)?/gu) ?? [];
  const bytes = new TextEncoder().encode(words.join("-")).slice(0, mostBytes);
  return new TextDecoder().decode(bytes, { stream: true }).replace(/-$/, "");
}

export const filenameOf = (
  { title, subject }: Heading,
  { scope = "" }: Figure,
  extension: string,
) => `${[subject, title, scope].map(slug).filter(Boolean).join("_")}.${extension}`;
