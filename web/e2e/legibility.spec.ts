// What matters can be read, and is not cut off.

import type { Locator } from "@playwright/test";
import { idOf } from "@/api/names";
import { example, quickMode } from "./support/decks";
import { button, deckText, field, panel } from "./support/page";
import { expect, test } from "./support/test";

test.use({ viewport: { width: 1280, height: 800 } });

const overflowOf = (element: Locator) =>
  element.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth);

test("a scan's points are told apart and found, and every filter shows", async ({
  page,
  service,
}) => {
  const name = "a very long name ".repeat(9);
  const scan = await service.scan(name, quickMode({ MAX_TIME: 8 }), { KY: "0.2,0.3" });
  await service.run("no point", quickMode({ MAX_TIME: 8 }));
  await page.goto("/jobs?owner=nobody");
  await expect(page.getByRole("search")).toContainText("Owner: nobody");
  await button(page, "Show the jobs of all owners").click();
  await expect(page.locator("tbody tr")).toHaveCount(3);
  await page.getByLabel("Search jobs").fill(scan.id);
  await expect(page.locator("tbody .name a")).toHaveText([/^KY=0.3 · a very/, /^KY=0.2 · a very/]);

  await page.goto(`/compare?jobs=${scan.points.map(({ job }) => idOf(job)).join()}`);
  await expect(
    panel(page, "Growth rate against time")
      .getByRole("group", { name: "Legend" })
      .getByRole("button"),
  ).toHaveText([/^KY=0.2 · /, /^KY=0.3 · /]);
});

test("the form shows whole values, offers a misspelt key's mend, and keeps the caret in view", async ({
  page,
}) => {
  const findings = page.getByRole("status", { name: "Findings" });
  await page.goto("/new");
  await deckText(page).fill(example("nl03", { MASS_3: 0.0002724486 }));
  await expect(field(page, "MASS_3")).toHaveValue("0.0002724486");
  expect(await overflowOf(field(page, "MASS_3"))).toBe(0);
  expect(await overflowOf(page.locator(".scroller", { has: field(page, "MASS_3") }))).toBe(0);

  await deckText(page).fill(quickMode().replace("N_THETA", "N_THEAT"));
  await button(panel(page, "Unknown keys"), "Use N_THETA").click();
  await expect(deckText(page)).toHaveValue(quickMode());
  await expect(findings).toContainText("The deck is valid.");

  for (const [changes, warning] of [
    [{ MAX_TIME: 1 }, "raise MAX_TIME"],
    [{ DELTA_T: 4, DELTA_T_METHOD: 0 }, "limit of parallel streaming"],
  ] as const) {
    await deckText(page).fill(quickMode(changes));
    await expect(findings).toContainText(new RegExp(`may not do what you mean.*${warning}`));
    await expect(findings).not.toContainText("valid");
  }

  await deckText(page).press("Control+End");
  await page.keyboard.type("A=1\nB=1\nC=1\nD=1\nE=1\nF=1\nLAST=1");
  await expect(findings).toContainText('"LAST"');
  await expect(page.locator(".line", { hasText: "LAST=1" })).toBeInViewport({ ratio: 0.9 });
});
