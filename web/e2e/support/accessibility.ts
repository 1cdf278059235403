import type { Page } from "@playwright/test";
import axe from "axe-core";
import { expect } from "./test";

export async function expectAccessible(page: Page, view: string) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ resultTypes: ['violations'] })",
  );
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect.soft(serious, view).toEqual([]);
  expect
    .soft(
      await page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
      `${view} is too wide`,
    )
    .toBeLessThanOrEqual(0);
}

/** Between them, both themes and both layouts. */
export const screens = [
  ["light", 1360],
  ["dark", 375],
] as const;
