import { readFileSync } from "node:fs";
import { idOf } from "@/api/names";
import { example } from "./support/decks";
import { button, deckText, field, numbersIn, panel } from "./support/page";
import { expect, test } from "./support/test";

const deck = {
  inputCgyro: example("discharge", {
    EIGEN_MODES: 0,
    NONLINEAR_FLAG: 1,
    N_TOROIDAL: 3,
    N_THETA: 8,
    N_ENERGY: 2,
    N_XI: 4,
    PRINT_STEP: 5,
    MAX_TIME: 0.2,
  }),
  inputGacode: readFileSync(
    new URL("../../examples/discharge/input.gacode", import.meta.url),
    "utf8",
  ),
};

test("a scan over radius and its points show the experiment's flux", async ({ page, service }) => {
  const axes = [{ key: "RMIN", valuesText: "0.6,0.7" }];
  const scan = await service.ended(await service.scans.createScan({ deck, axes }));
  await page.goto(`/scans/${scan.id}`);
  await expect(panel(page, "Electron energy flux against RMIN")).toContainText("Experiment");
  const cells = panel(page, "Points").locator("tbody tr").first().getByRole("cell");
  await expect(cells.first()).toHaveText("2.310");
  await expect(cells.nth(4)).toHaveText("2.215");
  const [megawatts = NaN] = await numbersIn(cells.nth(3));
  await button(page, "Normalised").click();
  await expect(cells.nth(4)).toHaveText("2.951");
  const [gyroBohm = NaN] = await numbersIn(cells.nth(3));
  expect(megawatts / gyroBohm).toBeCloseTo(2.215 / 2.951, 2);

  await page.goto(`/jobs/${idOf(scan.points[0]?.job ?? "")}`);
  const ions = panel(page, "Through the surface at r/a = 0.6").getByRole("row", {
    name: "Ion energy",
  });
  expect(await numbersIn(ions)).toEqual([megawatts, 2.215, gyroBohm, 2.951]);
});

test("the form makes a deck local, and can undo that", async ({ page }) => {
  await page.goto("/new?example=discharge");
  const measured = await deckText(page).inputValue();
  await field(page, "RMIN").fill("1.5");
  await button(page, "Make it local").click();
  await expect(page.getByRole("alert").filter({ hasText: "lies outside" })).toBeVisible();

  await deckText(page).fill(measured);
  await button(page, "Make it local").click();
  await expect(deckText(page)).toHaveValue(/^PROFILE_MODEL=1$[^]*^DLNTDR_1=2\.31/m);
  await expect(button(page, "Remove input.gacode")).toHaveCount(0);
  await expect(button(page, "Submit")).toBeEnabled();
  await button(page, "Undo").click();
  await expect(deckText(page)).toHaveValue(measured);
  await expect(button(page, "Remove input.gacode")).toBeVisible();
});

test("a lone species' flux is drawn once @chromium", async ({ page, service }) => {
  const inputCgyro = deck.inputCgyro.replace("N_SPECIES=3", "N_SPECIES=1").replace("N_FIELD=2", "");
  const axes = [{ key: "DLNTDR_SCALE_1", valuesText: "0.7" }];
  const scan = await service.scans.createScan({ deck: { ...deck, inputCgyro }, axes });
  await page.goto(`/scans/${(await service.ended(scan)).id}`);
  await expect(page.getByRole("heading", { name: "flux against" })).toHaveText([
    "Ion energy flux against DLNTDR_SCALE_1",
  ]);
  await button(page, "Particle flux").click();
  await expect(panel(page, "Particle flux against DLNTDR_SCALE_1")).toBeVisible();
});
