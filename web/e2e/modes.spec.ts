// Searches for modes with EIGEN_MODES, and spectra.

import { expectAccessible } from "./support/accessibility";
import { quickMode } from "./support/decks";
import { button, expectState, exportedCells, fact, numbersIn, panel } from "./support/page";
import { summaryIn } from "./support/summary";
import { expect, test } from "./support/test";

const search = (changes: Record<string, number> = {}) => quickMode({ EIGEN_MODES: 2, ...changes });

test(
  "a search shows its modes or that it is stable, and no time",
  { tag: "@chromium" },
  async ({ page, service }) => {
    const id = await service.run("two", `${search()}\nSENSITIVITIES=KY,Q\n`);
    const stable = await service.run("calm", search({ DLNTDR_1: 0.1 }));
    const { eigenvalues } = summaryIn(service.directory(id));
    const main = page.getByRole("main");

    await page.goto(`/jobs/${id}`);
    const rows = panel(page, "Growing modes").locator("tbody tr");
    await expect(rows).toHaveCount(2);
    expect(await numbersIn(rows.last())).toEqual([
      2,
      expect.closeTo(eigenvalues[1]?.growthRate ?? NaN, 4),
      expect.closeTo(eigenvalues[1]?.frequency ?? NaN, 4),
      expect.closeTo(eigenvalues[1]?.residual ?? NaN, 5.9),
    ]);
    expect(await exportedCells(panel(page, "The complex plane"))).toEqual(
      expect.arrayContaining(eigenvalues.map((mode) => ["Modes", mode.frequency, mode.growthRate])),
    );
    const byQ = panel(page, "Sensitivities").getByRole("row", { name: /^Q/ });
    expect(await numbersIn(byQ)).toEqual(
      eigenvalues.flatMap(({ sensitivities: [, slope] }) => [
        expect.closeTo(slope?.growthRate ?? NaN, 4),
        expect.closeTo(slope?.frequency ?? NaN, 4),
      ]),
    );
    await expect(panel(page, "Eigenfunction")).toContainText("Of the fastest mode");
    await expect(page.getByRole("group", { name: "Characters" }).locator("tbody tr")).toHaveText([
      /^1ITGionballooning1\.00/,
      /^2ITGion/,
    ]);
    const shape = panel(page, "Eigenfunction");
    const fastest = await exportedCells(shape);
    await shape.getByRole("button", { name: "2 ITG" }).click();
    await expect(shape).toContainText("Of mode 2");
    await expect.poll(() => exportedCells(shape)).not.toEqual(fastest);
    await expect(main).not.toContainText(/time|Extend/);
    await expectAccessible(page, "a search");

    await page.goto(`/jobs/${stable}`);
    await expectState(page, "Succeeded");
    await expect(panel(page, "Answer")).toContainText(/Stable.*No mode with .* grows faster than/);
    await expect(main).not.toContainText(/time|Extend|No results|provisional/);
    await page.getByRole("link", { name: "Clone" }).click();
    await expect(fact(page, "Method")).toContainText("A search for modes");

    await page.goto(`/compare?jobs=${id},${stable}`);
    await expect(panel(page, "Eigenvalues").locator("tbody tr")).toHaveText([
      /Converged$/,
      /< 0.*Stable$/,
    ]);
    await expect(main).not.toContainText("against time");
    await page.goto("/jobs");
    await expect(page.getByRole("row", { name: "calm" })).toContainText(/γ < .*, stable/);
  },
);

test(
  "a spectrum of searches has logarithmic axes, branches and stable points",
  { tag: "@chromium" },
  async ({ page, service }) => {
    const scan = await service.scan("spectrum", search(), { KY: "0.1,0.3,10" });
    const [first, second] = scan.points[1]?.answer?.eigenvalues ?? [];
    await page.goto(`/scans/${scan.id}`);
    await expect(panel(page, "Growth rate against KY").getByRole("img")).toHaveAccessibleName(
      /KY from .* on a logarithmic axis/,
    );
    await expect(button(page, "Extend")).toBeHidden();

    await page.getByLabel("Divide by ky").check();
    const plot = panel(page, "Growth rate over ky against KY");
    expect(await exportedCells(plot)).toEqual(
      expect.arrayContaining([
        [
          expect.stringMatching(/^ITG/),
          0.3,
          expect.closeTo((first?.growthRate ?? NaN) / 0.3, 6),
          "",
        ],
        [
          expect.stringMatching(/^(ITG #|Other)/),
          0.3,
          expect.closeTo((second?.growthRate ?? NaN) / 0.3, 6),
          "",
        ],
        [expect.stringMatching(/^ITG/), 10, NaN, "Stable"],
      ]),
    );
    await page.getByLabel("Logarithmic KY").uncheck();
    await expect(plot.getByRole("img")).not.toHaveAccessibleName(/logarithmic/);
  },
);
