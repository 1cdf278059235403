import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fromJsonString } from "@bufbuild/protobuf";
import type { Page } from "@playwright/test";
import { ThresholdReportSchema } from "@/gen/larmor/v1/threshold_pb";
import { expectAccessible, screens } from "./support/accessibility";
import { diverging, quickMode, saturated, tiny } from "./support/decks";
import {
  button,
  doubts,
  exported,
  exportedCells,
  exportedRows,
  fact,
  numbersIn,
  panel,
} from "./support/page";
import { expectMeasurement, summaryIn } from "./support/summary";
import { test } from "./support/terminal";
import { expect } from "./support/test";

async function expectAccessibleEverywhere(page: Page, view: string) {
  for (const [colorScheme, width] of screens) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await page.reload();
    await expect(page.getByRole("heading", { level: 2 }).first()).toBeVisible();
    await expectAccessible(page, `${view}, ${colorScheme}`);
  }
}

/** Leaves what CGYRO would have written. */
function keepCgyroFiles(directory: string) {
  for (const name of readdirSync(directory)) {
    if (!/^(input|out|bin)\.cgyro/.test(name)) rmSync(join(directory, name), { recursive: true });
  }
}

test(
  "a nonlinear run's page has the solver's answer and working plots",
  { tag: "@chromium" },
  async ({ page, terminal }) => {
    const directory = terminal.run("turbulence", saturated());
    const { fluxes, warnings, rows } = summaryIn(directory);
    await page.goto(terminal.report(directory));

    await expectMeasurement(fact(page, "Total energy flux"), fluxes?.totalEnergy);
    expect(warnings).not.toEqual([]);
    for (const { message } of warnings) await expect(doubts(page)).toContainText(message.slice(1));
    const history = panel(page, "Energy flux against time");
    expect(await exportedRows(history)).toHaveLength(rows);
    const shares = await exportedRows(panel(page, "Energy flux spectrum"));
    const total = shares.reduce((sum, [, share = NaN]) => sum + share, 0);
    expect(total / (fluxes?.totalEnergy?.mean ?? NaN)).toBeCloseTo(1, 6);
    expect((await exported(history, "PNG")).content.subarray(1, 4).toString()).toBe("PNG");

    // Without the zonal part, the field's mean along y is zero.
    const picture = panel(page, "Potential in the x–y plane");
    const zonalShare = async () => {
      const column = (await exportedRows(picture))
        .filter(([x]) => x === 0)
        .map(([, , v = NaN]) => v);
      return Math.abs(column.reduce((a, b) => a + b)) / column.reduce((a, b) => a + Math.abs(b), 0);
    };
    expect(await zonalShare()).toBeGreaterThan(1e-3);
    await page.getByLabel("Zonal part").uncheck();
    await expect.poll(zonalShare).toBeLessThan(1e-5);

    await button(page, "Particle flux").click();
    await expect(panel(page, "Particle flux against time")).toBeVisible();
    await expectAccessibleEverywhere(page, "results");
    await button(page, "Performance").click();
    await expect(fact(page, "Mean time per step")).toHaveText(/\d/);
    await button(page, "Input").click();
    await expect(panel(page, "What made the answer")).toContainText("N_RADIAL=12");
    await expectAccessibleEverywhere(page, "input");
  },
);

test("CGYRO's files alone give a linear page, even when they are cut short", async ({
  page,
  terminal,
}) => {
  const directory = terminal.run("mode", quickMode());
  const { eigenvalues, rows } = summaryIn(directory);
  keepCgyroFiles(directory);
  const before = readdirSync(directory);
  await page.goto(terminal.report(directory));
  expect(readdirSync(directory).toSorted()).toEqual([...before, "report.html"].toSorted());
  expect(await numbersIn(fact(page, "Growth rate"))).toEqual([
    expect.closeTo(eigenvalues[0]?.growthRate ?? NaN, 3.5),
  ]);
  await expect(fact(page, "Convergence")).toHaveText("Converged");
  expect(await exportedRows(panel(page, "Frequency against time"))).toHaveLength(rows);
  await expect(panel(page, "Eigenfunction").locator("canvas")).toBeVisible();
  await expect(button(page, "Performance")).toBeHidden();

  // As a kill leaves them: no last word, and half a line.
  const times = readFileSync(join(directory, "out.cgyro.time"), "utf8");
  truncateSync(join(directory, "out.cgyro.time"), 5 * (times.indexOf("\n") + 1) + 4);
  writeFileSync(join(directory, "out.cgyro.info"), "");
  await page.goto(terminal.report(directory));
  await expect(page.locator(".badge")).toHaveText("No recorded end");
  await expect(fact(page, "Convergence")).toHaveText("Not converged");
  expect(await exportedRows(panel(page, "Frequency against time"))).toHaveLength(5);
});

test("a scan's page marks the points that did not converge or failed", async ({
  page,
  terminal,
}) => {
  const directory = join(terminal.deck("spectrum", quickMode()), "scan");
  terminal.larmor("scan", "spectrum", "--vary", "MAX_TIME=-1,4,100", "--backend", "cpu");
  const growthRate = (label: string) =>
    summaryIn(join(directory, "points", label)).eigenvalues[0]?.growthRate;
  for (const url of [
    pathToFileURL(join(directory, "plot.html")).href,
    terminal.report(directory),
  ]) {
    await page.goto(url);
    expect(await exportedCells(panel(page, "Growth rate against MAX_TIME"))).toEqual([
      ["ITG", -1, NaN, "Failed"],
      ["ITG", 4, growthRate("MAX_TIME=4"), "Not converged"],
      ["ITG", 100, growthRate("MAX_TIME=100"), ""],
    ]);
  }
  await expectAccessibleEverywhere(page, "scan");
  expect(terminal.larmor("report", "spectrum")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("for the scan in it, name spectrum/scan"),
  });
});

test("a convergence study's page has its verdicts and plots @chromium", async ({
  page,
  terminal,
}) => {
  const directory = terminal.deck("coarse", quickMode({ N_RADIAL: 3, N_THETA: 8, N_XI: 4 }));
  expect(terminal.larmor("converge", directory, "--refinements", "1").status).toBe(1);
  await page.goto(terminal.report(join(directory, "converge")));
  await expect(panel(page, "Findings")).toContainText("on the way to N_ENERGY=6");
  const drawn = await exportedRows(panel(page, "Growth rate against N_ENERGY"));
  expect(drawn.map(([, energies]) => energies)).toEqual([4, 6]);
  await expect(page.getByRole("columnheader", { name: "Likely mode" })).toBeVisible();
  await expect(page.getByRole("columnheader", { name: "Branch" })).toHaveCount(0);
  await expectAccessibleEverywhere(page, "study");
});

test("a threshold's page has its answer, its level and its crossing @chromium", async ({
  page,
  terminal,
}) => {
  const directory = terminal.deck("critical", quickMode({ N_RADIAL: 3, N_THETA: 8, N_XI: 6 }));
  const search = (level: string) =>
    terminal.larmor("threshold", directory, "--vary", "DLNTDR_1", "--level", level, "--json");
  const drawn = async (label: string) =>
    (await exportedCells(panel(page, "Growth rate against DLNTDR_1"))).filter(([series]) =>
      String(series).startsWith(label),
    );
  // The second search, in the same folder, must leave nothing of the first one's answer.
  for (const level of [0.1, 0.15]) {
    const { threshold } = fromJsonString(ThresholdReportSchema, search(String(level)).stdout);
    const { value = NaN, uncertainty = NaN } = threshold ?? {};
    await page.goto(pathToFileURL(join(directory, "threshold/plot.html")).href);
    await expect(panel(page, "Findings")).toContainText(`with gamma over ${level} cs/a above it`);
    expect((await drawn("Level")).map(([, , height]) => height)).toEqual([level, level]);
    const [left, right] = (await drawn("Threshold")).map(([, place]) => place);
    expect([left, right]).toEqual([value - uncertainty, value + uncertainty]);
  }
  await page.goto(terminal.report(join(directory, "threshold")));
  await expect(panel(page, "Findings")).toContainText("Threshold: DLNTDR_1 = ");
  await expectAccessibleEverywhere(page, "threshold");
});

test("a failed run's page says why, and users' text stays text", async ({ page, terminal }) => {
  const text = `</title></script><!--<script>alert(1)</script><b>"x"</b>`;
  const directory = terminal.run("<b>&amp;", `# ${text}\n${diverging}`, 3);
  await page.goto(terminal.report(directory));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>&amp;");
  await expect(page.getByRole("alert")).toContainText(summaryIn(directory).message.slice(1));

  await page.goto(terminal.report(directory, "--title", text));
  await expect(page).toHaveTitle(`${text} · Larmor`);
  await button(page, "Input").click();
  await expect(panel(page, "input.cgyro")).toContainText(`# ${text}`);
  await expect(page.locator("b")).toHaveCount(0);
  await expect(page.locator("script")).toHaveCount(1);
});

test("a page works inside a notebook's frame", async ({ page, terminal }) => {
  const url = terminal.report(terminal.run("short", tiny()));
  const html = readFileSync(new URL(url), "utf8")
    .replaceAll("&", "&amp;")
    .replaceAll('"', "&quot;");
  const notebook = join(terminal.folder, "notebook.html");
  writeFileSync(
    notebook,
    `<meta charset="utf-8"><iframe sandbox="allow-scripts" width="1200" height="800" srcdoc="${html}"></iframe>`,
  );
  await page.goto(pathToFileURL(notebook).href);
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Momentum flux" }).click();
  await expect(frame.getByRole("heading", { name: "Momentum flux against time" })).toBeVisible();
});

// In Firefox, Playwright cannot turn scripts off.
test(
  "a page gives its answer without scripts",
  { tag: "@chromium" },
  async ({ browser, terminal }) => {
    const directory = terminal.run("short", tiny());
    const plain = await browser.newPage({ javaScriptEnabled: false });
    await plain.goto(terminal.report(directory));
    expect(await plain.locator("body").innerText()).toContain(summaryIn(directory).answer.at(-1));
    await plain.close();
  },
);

test(
  "what is no run is refused, and no other file is replaced",
  { tag: "@chromium" },
  ({ terminal }) => {
    const deck = tiny();
    const unrun = terminal.deck("unrun", deck);
    const run = terminal.run("run", deck);
    const damaged = terminal.run("damaged", deck);
    writeFileSync(join(damaged, "out.cgyro.grids"), "1\n");
    for (const [words, status, complaint] of [
      [[unrun], 2, "holds no run's output"],
      [["absent"], 2, "absent: no such file"],
      [[damaged], 2, "out.cgyro.grids"],
      [[run, "-o", join(run, "input.cgyro")], 2, "is no .html file"],
      [[run, "-o", "absent/report.html"], 2, "cannot write in absent"],
    ] as const) {
      expect(terminal.larmor("report", ...words)).toMatchObject({
        status,
        stdout: "",
        stderr: expect.stringContaining(complaint),
      });
    }
    expect(readFileSync(join(run, "input.cgyro"), "utf8")).toBe(deck);
  },
);
