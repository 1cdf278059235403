// A number is qualified in the same way wherever it appears.

import { diverging, endless, quickMode, tiny, zonalFlow } from "./support/decks";
import {
  button,
  expectState,
  exported,
  exportedImage,
  exportedRows,
  extend,
  fact,
  numbersIn,
  panel,
} from "./support/page";
import { summaryIn } from "./support/summary";
import { expect, test } from "./support/test";

test("what has not converged, has failed or was stopped says so in every view", async ({
  page,
  service,
}) => {
  const mode = await service.run("short mode", quickMode({ MAX_TIME: 12 }));
  const flux = await service.run("short flux", tiny());
  const failed = await service.run("too fast", diverging);
  const stopped = await service.submit("stopped", endless);
  const growthRate = summaryIn(service.directory(mode)).eigenvalues[0]?.growthRate ?? NaN;
  const row = (name: string) => page.getByRole("row", { name });

  await page.goto("/jobs");
  await expect(row("stopped")).toContainText(/Q = .*The latest row, not an answer/);
  await service.jobs.cancelJob({ name: `jobs/${stopped}` });
  await expect(row("stopped")).toContainText("Cancelled");
  await expect(row("stopped")).not.toContainText("Q =");
  await expect(row("short mode")).toContainText(/Not converged.*γ = .*, provisional/);
  await expect(row("short flux")).toContainText(/Not converged.*Q = .*, provisional/);

  await page.goto(`/jobs/${mode}`);
  await expectState(page, "Not converged");
  expect(await numbersIn(fact(page, "Growth rate γ, provisional"))).toEqual([
    expect.closeTo(growthRate, 3.9),
  ]);

  await page.goto(`/compare?jobs=${mode},${flux},${failed}`);
  await expect(panel(page, "Eigenvalues").locator("tbody tr")).toHaveText([/Not converged$/]);
  await expect(panel(page, "Mean energy flux").locator("tbody tr")).toHaveText([
    /, provisionalNot converged$/,
    /—Failed$/,
  ]);

  await page.goto(`/jobs/${failed}/performance`);
  await expect(page.getByText(/recorded no timings|Mean time per step/)).toBeVisible();
});

test("an extended run has its new end in Compare and in a clone, and one time per step", async ({
  page,
  service,
}) => {
  const [same, longer] = [await service.run("same", tiny()), await service.run("longer", tiny())];
  await page.goto(`/jobs/${longer}/performance`);
  await extend(page, 30);
  await expect(fact(page, "Simulated time")).toContainText("30 / 30");
  await expectState(page, "Not converged");
  await expect(page.locator("dt", { hasText: /time per step|latest step/i })).toHaveCount(1);

  await page.getByRole("link", { name: "Clone" }).click();
  await expect(page.getByLabel("MAX_TIME", { exact: true })).toHaveValue("30");
  await page.goto(`/compare?jobs=${same},${longer}`);
  await expect(panel(page, "Where the inputs differ").locator("tbody tr")).toHaveText([
    /^MAX_TIME.*2030$/,
  ]);
});

test("a zonal-flow test plots its potential, and no growth rate", async ({ page, service }) => {
  const id = await service.run("zonal", zonalFlow);
  const file = service.file(id, "bin.cgyro.phib");
  const times = service.rows(id, "out.cgyro.time").map(([time]) => time);
  const points = file.length / times.length / 8;
  const sum = (row: number) =>
    Array.from({ length: points }, (_, i) => file.readFloatLE(8 * (row * points + i))).reduce(
      (a, b) => a + b,
    );

  for (const path of [`/jobs/${id}`, `/compare?jobs=${id}`]) {
    await page.goto(path);
    expect(await exportedRows(panel(page, "Zonal potential against time"))).toEqual(
      times.map((time, row) => [time, expect.closeTo(sum(row) / sum(0), 6)]),
    );
    await expect(page.getByRole("main")).not.toContainText("Growth rate");
  }
  await page.goto("/jobs");
  await expect(page.locator("tbody tr")).toContainText("no eigenvalue");
});

test("what is exported names its run and its time, and is light in the dark theme", async ({
  page,
  service,
}) => {
  const id = await service.run("Shot 7", tiny());
  await page.goto(`/jobs/${id}?window=5,15&time=10`);
  await button(page, "Use the dark theme").click();
  await expect(panel(page, "Mean energy flux")).toContainText("from t = 5 to 15");

  const image = await exportedImage(panel(page, "Energy flux against time"));
  expect(image).toMatchObject({
    filename: `shot-7-${id}_energy-flux-against-time_mean-over-t-5-to-15.png`,
    corner: "255,255,255,255",
  });
  expect(image.text).toContain(`Shot 7 (${id}) · mean over t = 5 to 15`);
  expect(image.text).toContain(", provisional");
  expect((await exported(panel(page, "Potential in the x–y plane"), "CSV")).filename).toBe(
    `shot-7-${id}_potential-in-the-x-y-plane_t-10.csv`,
  );
});
