import { quickMode, saturated, tiny } from "./support/decks";
import {
  button,
  deckText,
  doubts,
  drag,
  expectState,
  expectToMove,
  exported,
  exportedRows,
  fact,
  field,
  numbersIn,
  panel,
} from "./support/page";
import type { Service } from "./support/service";
import { expectMeasurement, summaryIn } from "./support/summary";
import { expect, test } from "./support/test";

/** Each row's time and energy flux, from the files of a run of one species and one field. */
function energyFlux(service: Service, id: string, modes: number) {
  const file = service.file(id, "bin.cgyro.ky_flux");
  return service.rows(id, "out.cgyro.time").map(([time = NaN], row) => {
    let flux = 0;
    for (let mode = 0; mode < modes; mode++)
      flux += file.readFloatLE(4 * (3 * (row * modes + mode) + 1));
    return { time, flux };
  });
}

/** The trapezoidal mean over evenly spaced rows. */
function meanFrom(rows: { time: number; flux: number }[], start: number): number {
  const fluxes = rows.filter(({ time }) => time >= start).map(({ flux }) => flux);
  const ends = ((fluxes[0] ?? NaN) + (fluxes.at(-1) ?? NaN)) / 2;
  return (fluxes.reduce((sum, flux) => sum + flux) - ends) / (fluxes.length - 1);
}

test("the turbulence example goes from deck to moving plots to the solver's numbers", async ({
  page,
  service,
}) => {
  await page.goto("/");
  await page.getByRole("link", { name: "Open the turbulence example" }).click();
  await expect(panel(page, "Flux surface").locator("canvas")).toBeVisible();
  await expect(fact(page, "Fewest GPUs")).toHaveText("1");
  // However fast the machine is, the run must outlast our looking.
  await field(page, "MAX_TIME").fill("100000");
  await button(page, "Submit").click();

  await expectState(page, "Running");
  const history = panel(page, "Energy flux against time");
  for (const plot of [
    history,
    panel(page, "Energy flux spectrum"),
    panel(page, "Potential in the x–y plane"),
  ]) {
    await expectToMove(plot);
  }
  await expect(fact(page, "Remaining")).toHaveText(/\d/);

  // The window's end goes on following the run, though rows come while its start is dragged.
  const end = page.getByRole("slider", { name: "End of the averaging window" });
  await page.getByLabel("Average from").fill("0");
  await page.getByRole("slider", { name: "Start of the averaging window" }).hover();
  await page.mouse.down();
  await expect(end).not.toHaveAttribute(
    "aria-valuenow",
    (await end.getAttribute("aria-valuenow")) ?? "",
  );
  await history.getByRole("img").hover({ force: true });
  await page.mouse.up();
  await expect(page).toHaveURL(/window=(?!0,)[\d.]+,$/);

  await button(page, "Cancel").click();
  await expectState(page, "Cancelled");

  const rows = energyFlux(service, await fact(page, /^Id$/).innerText(), 6);
  await expect.poll(async () => (await exportedRows(history)).length).toBe(rows.length);
  for (const [row, [time, flux = NaN]] of (await exportedRows(history)).entries()) {
    expect(time).toBe(rows[row]?.time);
    expect(flux / (rows[row]?.flux ?? NaN)).toBeCloseTo(1, 5);
  }
});

test("the linear example shows the solver's eigenvalue and eigenfunction", async ({
  page,
  service,
}) => {
  await page.goto("/new");
  await button(page, "linear-itg").click();
  await button(page, "Submit").click();
  await expectState(page, "Succeeded");

  const id = await fact(page, /^Id$/).innerText();
  const [frequency = NaN, growthRate = NaN] = service.rows(id, "out.cgyro.freq").at(-1) ?? [];
  await expect(fact(page, "Convergence")).toHaveText("Converged");
  expect(await numbersIn(fact(page, "Growth rate"))).toEqual([expect.closeTo(growthRate, 3.9)]);
  expect(await numbersIn(fact(page, "Frequency"))).toEqual([expect.closeTo(frequency, 3.9)]);
  await expect
    .poll(async () => (await exportedRows(panel(page, "Growth rate against time"))).at(-1)?.[1])
    .toBeCloseTo(growthRate, 4);

  await panel(page, "Growth rate against time").getByRole("img").hover();
  await expect(page.locator(".readout")).toContainText(/= 0.3\s*0.12\d\d$/);

  // The mode peaks at the outboard midplane.
  const mode = await exportedRows(panel(page, "Eigenfunction"));
  expect(mode.toSorted((a, b) => Number(b[1]) - Number(a[1]))[0]).toEqual(
    [0, 1, 1, 0].map((value) => expect.closeTo(value, 5)),
  );

  await page.getByRole("link", { name: "Jobs" }).click();
  await expect(page.getByRole("row", { name: "linear-itg" })).toContainText(
    `γ = ${growthRate.toFixed(4)}`,
  );
});

test("the mean follows a window that is dragged, moved by keys or named in the URL", async ({
  page,
  service,
}) => {
  const id = await service.run("tiny", tiny());
  const rows = energyFlux(service, id, 3);
  const start = page.getByRole("slider", { name: "Start of the averaging window" });
  async function expectMeanFrom(time: number) {
    const shown = () => numbersIn(panel(page, "Mean energy flux").locator("strong"));
    await expect(panel(page, "Mean energy flux")).toContainText(
      `from t = ${Math.max(Math.ceil(2 * time) / 2, 0.5)} to 20`,
    );
    // So short a run has no error, and its mean is printed to four digits.
    const [mean = NaN] = await shown();
    expect(mean / meanFrom(rows, time)).toBeCloseTo(1, 3);
  }

  await page.goto(`/jobs/${id}?window=15,`);
  await expectMeanFrom(15);
  await drag(start, -300);
  await expect(page).not.toHaveURL(/window=15,/);
  const dragged = Number(await start.getAttribute("aria-valuenow"));
  expect(dragged).toBeLessThan(10);
  await expectMeanFrom(dragged);
  await start.press("Home");
  await expectMeanFrom(0);
  await page.reload();
  await expectMeanFrom(0);

  await page.goto(`/jobs/${id}?window=10,15`);
  await drag(page.getByRole("slider", { name: "Position of the averaging window" }), -450);
  await expect(page).toHaveURL(/window=0,5$/);
  for (const [window, remark] of [
    ["15,10", "The window ends before it starts."],
    ["15,90", "The run has only reached t = 20, so the window ends there."],
    ["50,90", "The run has only reached t = 20, before this window."],
  ]) {
    await page.goto(`/jobs/${id}?window=${window}`);
    await expect(page.getByText(remark ?? "")).toBeVisible();
  }
  await expect(panel(page, "Mean energy flux")).toContainText("No rows in the window");
});

test(
  "a run that stops early shows the solver's means, window and doubts, and no others",
  { tag: "@chromium" },
  async ({ page, service }) => {
    const id = await service.run("early", saturated());
    const { fluxes, warnings } = summaryIn(service.directory(id));
    await page.goto(`/jobs/${id}`);
    await expectMeasurement(fact(page, "Total energy flux"), fluxes?.totalEnergy);
    await expect(fact(page, "Stopped early")).toHaveText("Within 40%");
    expect(warnings).not.toEqual([]);
    await expect(doubts(page).locator("p")).toHaveCount(warnings.length);

    const means = panel(page, "Mean energy flux");
    const start = page.getByRole("slider", { name: "Start of the averaging window" });
    async function expectSolversMeans() {
      await expect(start).toHaveAttribute("aria-valuenow", String(fluxes?.startTime));
      await expectMeasurement(means.locator("strong"), fluxes?.species[0]?.energy);
    }
    await expectSolversMeans();
    // The same rows, chosen by hand, have the same error: there is one estimate.
    await page.getByLabel("Average from").fill(String(fluxes?.startTime));
    await expect(means).toContainText("This window is yours");
    await expectSolversMeans();
    await start.press("Home");
    await expect(means).toContainText("from t = 1 to");
    await expectMeasurement(fact(page, "Total energy flux"), fluxes?.totalEnergy);
    await button(page, "Let the solver choose the window").click();
    await expect(means).not.toContainText("This window is yours");
    await expectSolversMeans();

    for (const path of ["/jobs", `/compare?jobs=${id}`]) {
      await page.goto(path);
      await expectMeasurement(page.getByRole("cell", { name: "±" }), fluxes?.totalEnergy);
      await expect(page.getByRole("main")).toContainText(/reasons? to doubt/i);
    }
  },
);

test("single precision is named in the plan and on the job's page", async ({ page }) => {
  await page.goto("/new");
  await deckText(page).fill(tiny({ SINGLE_PRECISION_FLAG: 1 }));
  await expect(fact(panel(page, "Plan"), "Precision")).toHaveText("Single");
  await button(page, "Submit").click();
  await expect(fact(panel(page, "Overview"), "Precision")).toHaveText("Single");
});

test("a long history is thinned, and zooming brings back every row", async ({ page, service }) => {
  const id = await service.run(
    "long",
    tiny({ DELTA_T: 0.01, PRINT_STEP: 1, MAX_TIME: 30, RESTART_STEP: 0 }),
  );
  await page.goto(`/jobs/${id}`);
  const plot = panel(page, "Energy flux against time");
  await expect(plot).toContainText("3,000 rows");

  await button(plot, "Zoom in").click();
  await expect(plot.getByRole("img")).toHaveAccessibleName(
    /Q_GB from .* against t \[a\/c_s\] from 7.5 to 22.5/,
  );
  await expect(plot).not.toContainText("rows");
  const times = (await exportedRows(plot)).map(([time = NaN]) => time);
  expect(times.filter((time) => time > 10 && time <= 20)).toHaveLength(1000);

  await plot.getByRole("img").press("0");
  await drag(plot.getByRole("img"), -150);
  await expect(plot.getByRole("img")).not.toHaveAccessibleName(/from 0 to 30/);
  await button(plot, "Show all").click();
  await expect(plot.getByRole("img")).toHaveAccessibleName(/from 0 to 30/);

  const { content: image } = await exported(plot, "PNG");
  expect(image.subarray(1, 4).toString()).toBe("PNG");
  expect(image.readUInt32BE(16)).toBeGreaterThan(2000);

  await page.goto(`/compare?jobs=${id}`);
  const overlay = panel(page, "Energy flux of D against time");
  await expect(overlay).toContainText("3,000 rows");
  await button(overlay, "Zoom in").click();
  await expect(overlay).not.toContainText("rows");
  await expect(overlay.getByRole("img")).toHaveAccessibleName(/from 7.5 to 22.5/);
});

test.describe(() => {
  test.use({ serviceFlags: "--cores 2" });

  test(
    "performance adds up to the solver's own summary, by itself and compared",
    { tag: "@chromium" },
    async ({ page, service }) => {
      const [one, two] = [
        await service.run("one rank", tiny()),
        await service.run("two ranks", tiny({ DLNTDR_1: 2.5, S_KAPPA: 0.1 }), 2),
      ];
      const summary = (await service.jobs.getJob({ name: `jobs/${two}` })).progress?.summary;
      await page.goto(`/jobs/${two}/performance`);
      expect(await numbersIn(fact(page, "In compute"))).toEqual([
        expect.closeTo(100 * (summary?.fractionInCompute ?? NaN), 0.9),
      ]);
      await expect(
        panel(page, "Time per step by phase").getByRole("group", { name: "Legend" }),
      ).toContainText("Nonlinear");
      await expect(page.getByRole("group", { name: "Messages" })).toContainText("all-");
      await expect(panel(page, "Bytes sent").locator("canvas")).toBeVisible();
      await page.goto(`/jobs/${one}/performance`);
      await expect(panel(page, "Memory").locator("canvas")).toBeVisible();
      await expect(panel(page, "Bytes sent")).toHaveCount(0);

      await page.goto("/jobs");
      await page.getByLabel("Select one rank").check();
      await page.getByLabel("Select two ranks").check();
      await page.getByRole("link", { name: "Compare 2" }).click();
      await expect(page).toHaveURL(`/compare?jobs=${one},${two}`);
      await expect(
        panel(page, "Energy flux of D against time").getByRole("group", { name: "Legend" }),
      ).toHaveText("one ranktwo ranks");
      await expect(panel(page, "Where the inputs differ").locator("tbody tr")).toHaveText([
        /^S_KAPPA.*0 \(default\)0.1$/,
        /^DLNTDR_1.*3.02.5$/,
      ]);
      await expect(
        page.getByRole("group", { name: "The average step" }).locator("tbody tr"),
      ).toHaveCount(2);
      const [, compute = NaN, communication = NaN] =
        (await exportedRows(panel(page, "Compute and communication")))[1] ?? [];
      expect(compute / (compute + communication)).toBeCloseTo(summary?.fractionInCompute ?? NaN, 4);
    },
  );
});

test("linear runs are compared by their eigenvalues", async ({ page, service }) => {
  const id = await service.run("low", quickMode({ MAX_TIME: 8, KY: 0.2 }));
  await service.run("high", quickMode({ MAX_TIME: 8 }));
  await page.goto(`/jobs/${id}`);
  await page.getByRole("group", { name: "Actions" }).getByRole("link", { name: "Compare" }).click();
  await button(page, "Add a run").click();
  await page.getByRole("button", { name: "high" }).click();
  const { frequency, growthRate } = summaryIn(service.directory(id)).eigenvalues[0] ?? {};
  const rows = panel(page, "Eigenvalues").locator("tbody tr");
  await expect(rows).toHaveCount(2);
  expect(await numbersIn(rows.first())).toEqual(
    [0.2, growthRate, frequency].map((value) => expect.closeTo(value ?? NaN, 3)),
  );
});
