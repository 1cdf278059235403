// An answer is that of the last stretch, and is shown with what made it.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { profiles, quickMode, tiny } from "./support/decks";
import {
  button,
  drag,
  expectState,
  exportedCells,
  exportedImage,
  fact,
  numbersIn,
  panel,
} from "./support/page";
import { summaryIn } from "./support/summary";
import { test as reportTest } from "./support/terminal";
import { expect, test } from "./support/test";

reportTest(
  "the report of a run that went on with --set is of the new value",
  async ({ page, terminal }) => {
    const directory = terminal.run("mode", quickMode({ MAX_TIME: 20, PRINT_STEP: 10 }));
    expect(terminal.larmor("run", directory, "--set", "KY=0.5", "--until", "32").status).toBe(0);
    const { growthRate = NaN, windowStart = NaN } = summaryIn(directory).eigenvalues[0] ?? {};
    writeFileSync(
      join(directory, "input.cgyro"),
      quickMode({ PRINT_STEP: 10, Q: 2 }).replace("S=0.8\n", ""),
    );
    await page.goto(terminal.report(directory));

    const change = "At t = 20: KY = 0.3 → 0.5";
    const answer = panel(page, "Answer");
    await expect(answer).toContainText("after t = 20 alone, which were made with KY = 0.5");
    expect(windowStart).toBeGreaterThanOrEqual(20);
    await expect(answer).toContainText("growth of the amplitude over t = ");
    expect(await numbersIn(fact(page, "Growth rate γ, provisional"))).toEqual([
      expect.closeTo(growthRate, 3.9),
    ]);

    const plot = panel(page, "Growth rate against time");
    const rows = await exportedCells(plot);
    expect(rows.at(-1)?.[1]).not.toBeCloseTo(growthRate, 3);
    expect(rows.map((row) => row.at(-1))).toEqual(
      rows.map(([time]) => (Number(time) > 20 ? change : "")),
    );
    expect((await exportedImage(plot)).text).toContain(change);
    await expect(page.getByRole("list", { name: "Changes" })).toHaveText([change, change, change]);
    await button(page, "Performance").click();
    await expect(panel(page, "Memory")).toContainText(change);

    await button(page, "Input").click();
    await expect(panel(page, "Kept from --set")).toContainText("KY=0.5");
    await expect(panel(page, "What made the answer")).toContainText("KY=0.5");
    await expect(page.getByRole("group", { name: "Differences" }).locator("tbody tr")).toHaveText([
      /^KY\s*0.50.3$/,
      /^Q\s*1.42$/,
      /^S\s*0.81$/,
    ]);
  },
);

reportTest(
  "a report has the profile's own values, and doubts a time step that is too long",
  async ({ page, terminal }) => {
    const directory = terminal.deck("shot", "PROFILE_MODEL=2\nN_THETA=8\nMAX_TIME=2\n");
    writeFileSync(join(directory, "input.gacode"), profiles(3));
    expect(terminal.larmor("run", directory, "--backend", "cpu").status).toBe(0);
    const { Q } = summaryIn(directory).localValues;
    writeFileSync(join(directory, "input.gacode"), profiles(5));
    await page.goto(`${terminal.report(directory)}?view=input`);
    await expect(panel(page, "Local values from input.gacode")).toContainText(`Q=${Q}`);
    await expect(page.getByRole("row", { name: /^Q from input.gacode/ })).toContainText(String(Q));

    const coarse = terminal.run("coarse", quickMode({ DELTA_T: 20, PRINT_STEP: 1 }));
    const doubt = summaryIn(coarse).warnings.find(({ code }) => code === "time_step");
    await page.goto(terminal.report(coarse));
    await expect(page.getByText(doubt?.message.slice(1) ?? "no such warning")).toBeVisible();
  },
);

test("a job's window and means keep to one stretch", async ({ page, service }) => {
  const id = await service.run("edited", tiny());
  writeFileSync(join(service.directory(id), "input.cgyro"), tiny({ DLNTDR_1: 4 }));
  await service.jobs.resumeJob({ name: `jobs/${id}`, until: 40 });
  await page.goto(`/jobs/${id}`);
  await expect(fact(page, "Simulated time")).toContainText("40 / 40");
  await expectState(page, "Not converged");

  const means = panel(page, "Mean energy flux");
  const start = page.getByRole("slider", { name: "Start of the averaging window" });
  const { startTime = NaN } = summaryIn(service.directory(id)).fluxes ?? {};
  expect(startTime).toBeGreaterThan(20);
  await expect(means).toContainText(`from t = ${startTime} to 40, made with DLNTDR_1 = 4`);
  await drag(start, -500);
  await expect(page).toHaveURL(/window=20,$/);
  await expect(means).toContainText("from t = 20.5 to 40");

  await page.getByLabel("Average from").fill("10");
  await expect(
    page.getByText("The parameters changed at t = 20, so the window starts there"),
  ).toBeVisible();
  await expect(start).toHaveAttribute("aria-valuenow", "20");
  await page.getByLabel("to", { exact: true }).fill("20");
  await expect(means).toContainText("from t = 10 to 20, made with DLNTDR_1 = 3");

  await page.goto(`/compare?jobs=${id}`);
  await expect(page.getByRole("list", { name: "Changes" })).toHaveText(
    "edited. At t = 20: DLNTDR_1 = 3 → 4",
  );
  await expect(means).toContainText("with DLNTDR_1 = 4");
});

reportTest("a report says that its deck was edited after the run", async ({ page, terminal }) => {
  const directory = terminal.deck("edited", quickMode());
  expect(terminal.larmor("run", directory, "--set", "Q=2", "--until", "8").status).toBe(0);
  await page.goto(terminal.report(directory));
  await expect(panel(page, "Answer")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("The input has changed");

  writeFileSync(join(directory, "input.cgyro"), quickMode({ KY: 0.5 }));
  await page.goto(terminal.report(directory));
  await page.getByRole("button", { name: "See what differs" }).click();
  await expect(page.getByRole("row", { name: /^KY/ }).getByRole("cell")).toHaveText(["0.3", "0.5"]);
});
