// Not a test: writes every view to web/screenshots, at two widths and in both themes, to be looked at.

import { diverging, endless, example, quickMode } from "./support/decks";
import { test } from "./support/test";
import { open, viewsOf } from "./support/views";

test.use({ serviceFlags: "--cores 2 --grafana-url http://grafana.example" });

test("screenshots", async ({ page, service }) => {
  test.setTimeout(0);
  const nonlinear = await service.run(
    "ITG turbulence, a/LT = 3",
    example("turbulence", { PRINT_STEP: 5, MAX_TIME: 240 }),
    2,
  );
  const weaker = await service.run(
    "ITG turbulence, a/LT = 2.4",
    example("turbulence", { PRINT_STEP: 5, DLNTDR_1: 2.4 }),
  );
  const linear = await service.run("Cyclone base case", example("linear-itg", { PRINT_STEP: 10 }));
  const failed = await service.run("Large time step", diverging);
  const { id: scan } = await service.scan("ITG spectrum", quickMode(), {
    KY: "0:0.8:9",
    DLNTDR_1: "2.5,3",
  });
  await service.submit("Long run", endless);
  await service.submit("Waiting for two cores", endless, 2);

  const views = viewsOf({ nonlinear, linear, failed, scan, compared: [nonlinear, weaker] });
  for (const colorScheme of ["light", "dark"] as const) {
    for (const width of [1280, 390]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      for (const [name, view] of Object.entries(views)) {
        await open(page, view);
        await page.screenshot({
          path: `screenshots/${name}-${colorScheme}-${width}.png`,
          fullPage: true,
        });
      }
    }
  }
});
