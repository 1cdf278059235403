// Not a test: writes every view to web/screenshots, at two widths and in both themes, to be looked at.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { diverging, endless, example, quickMode, zonalFlow } from "./support/decks";
import { panel, signIn } from "./support/page";
import { expect, test } from "./support/test";
import { open, viewsOf } from "./support/views";

test.use({ serviceFlags: "--auth --cores 2 --grafana-url http://grafana.example" });

const turbulence = (changes = {}) =>
  example("turbulence", { PRINT_STEP: 10, MAX_TIME: 120, ...changes });

test("screenshots", async ({ page, service }) => {
  test.setTimeout(0);
  const nonlinear = await service.run("ITG turbulence, a/LT = 3", turbulence());
  const edited = await service.run("ITG turbulence, made weaker", turbulence({ MAX_TIME: 70 }));
  writeFileSync(join(service.directory(edited), "input.cgyro"), turbulence({ DLNTDR_1: 2.4 }));
  await service.jobs.resumeJob({ name: `jobs/${edited}`, until: 120 });
  const linear = await service.run("Cyclone base case", quickMode({ PRINT_STEP: 10 }));
  const unconverged = await service.run("Too short", quickMode({ PRINT_STEP: 10, MAX_TIME: 20 }));
  const zonal = await service.run("Zonal flow", zonalFlow);
  const failed = await service.run("Large time step", diverging);
  const { id: scan } = await service.scan("ITG spectrum", quickMode(), {
    KY: "0:0.6:4",
    DLNTDR_1: "2.5,3",
  });
  await service.submit("Long run", endless);
  await service.submit("Waiting for two cores", endless, 2);
  await page.goto("/");
  await signIn(page, service.createToken("ada.lovelace", "administrator"));
  await expect(page.getByRole("heading", { name: "Jobs" })).toBeVisible();

  const views: ReturnType<typeof viewsOf> = {
    ...viewsOf({ nonlinear, linear, failed, scan, compared: [nonlinear, edited] }),
    "new-scan": ["/new?example=linear-itg&vary=KY", "Flux surface"],
    edited: [`/jobs/${edited}`, "The mean of"],
    unconverged: [`/jobs/${unconverged}`, "Eigenfunction"],
    zonal: [`/jobs/${zonal}`, "Zonal potential"],
    "compare-linear": [`/compare?jobs=${linear},${unconverged}`, "MAX_TIME"],
  };
  for (const [name, view] of Object.entries(views)) {
    for (const width of [1280, 390]) {
      await page.setViewportSize({ width, height: 900 });
      await open(page, view);
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
        await page.screenshot({
          path: `screenshots/${name}-${colorScheme}-${width}.png`,
          fullPage: true,
        });
      }
    }
  }
});

test.describe(() => {
  test.use({ serviceFlags: "", viewport: { width: 1280, height: 900 }, deviceScaleFactor: 1.5 });

  test("the manual's picture", async ({ page, service }) => {
    const id = await service.run("ITG turbulence, a/LT = 3", example("turbulence"));
    await page.goto(`/jobs/${id}`, { waitUntil: "networkidle" });
    const last = panel(page, "Potential in the x–y plane");
    await expect(last.locator("canvas")).toBeVisible();
    const { y = 0, height = 0 } = (await last.boundingBox()) ?? {};
    const clip = { x: 0, y: 0, width: 1280, height: y + height + 16 };
    await page.screenshot({ path: "screenshots/dashboard.png", fullPage: true, clip });
  });
});
