// What Playwright lacks when it drives a stock Firefox over WebDriver BiDi.

import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export const isFirefox = (page: Page) =>
  page.context().browser()?.browserType().name() === "firefox";

export const downloadsPath = fileURLToPath(
  new URL("../../test-results/firefox-downloads", import.meta.url),
);

/** Firefox saves the file of a link with `download`, but Playwright hears nothing of it. */
export async function savedByFirefox(link: Locator) {
  const before = readdirSync(downloadsPath);
  await link.click();
  let filename = "";
  // Until it is whole, there is an empty file beside one that ends in .part.
  await expect
    .poll(() => {
      const names = readdirSync(downloadsPath).filter((name) => !before.includes(name));
      [filename = ""] = names;
      if (names.length !== 1 || filename.endsWith(".part")) return 0;
      return statSync(join(downloadsPath, filename), { throwIfNoEntry: false })?.size ?? 0;
    })
    .toBeGreaterThan(0);
  const content = readFileSync(join(downloadsPath, filename));
  rmSync(join(downloadsPath, filename));
  return { filename, content };
}

/** There `fill` sets a field's value from a script, which React takes for its own doing. This edits it. */
export const test = base.extend({
  context: async ({ context, browserName }, use) => {
    if (browserName === "firefox") {
      mkdirSync(downloadsPath, { recursive: true });
      await context.addInitScript(() =>
        Object.defineProperty(window, "__pw_bidiInsertText", {
          // eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing else edits as a user does.
          get: () => (text: string) => void document.execCommand("insertText", false, text),
          set: () => undefined,
        }),
      );
    }
    await use(context);
  },
});
