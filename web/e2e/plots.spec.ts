// The plots under the answer, and the links to them from warnings.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { create, toJsonString } from "@bufbuild/protobuf";
import type { Locator } from "@playwright/test";
import { DoubtSchema, RunSummarySchema } from "@/gen/larmor/v1/summary_pb";
import { expectAccessible } from "./support/accessibility";
import { quickMode, tiny } from "./support/decks";
import {
  button,
  doubts,
  exported,
  exportedImage,
  exportedRows,
  numbersIn,
  panel,
} from "./support/page";
import { summaryIn } from "./support/summary";
import { test as offline } from "./support/terminal";
import { expect, test } from "./support/test";

const electromagnetic = tiny({
  ...{ AE_FLAG: 0, N_SPECIES: 2, Z_2: -1, MASS_2: 0.05, DENS_2: 1, TEMP_2: 1, DLNTDR_2: 2 },
  ...{ N_FIELD: 3, BETAE_UNIT: 0.004, DELTA_T: 0.02, MAX_TIME: 2 },
  ...{ FIELD_PRINT_FLAG: 1, GFLUX_PRINT_FLAG: 1 },
});

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

const column = async (plot: Locator, place: number) =>
  (await exportedRows(plot)).map((row) => row[place] ?? NaN);

async function expectRevealed(plot: Locator) {
  await expect(plot).toBeFocused();
  await expect(plot.getByRole("img")).toBeInViewport({ ratio: 1 });
}

offline(
  "a report takes the flux and the fields apart",
  { tag: "@chromium" },
  async ({ page, terminal }) => {
    const directory = terminal.run("fields", electromagnetic);
    const electrons = summaryIn(directory).fluxes?.species[1];
    const mean = electrons?.energy?.mean ?? NaN;
    await page.goto(terminal.report(directory));

    await page.getByRole("group", { name: "Species" }).getByRole("button").last().click();
    const byField = await exportedRows(panel(page, `Energy flux of ${electrons?.label} by field`));
    const totals = await column(panel(page, "Energy flux against time"), 2);
    expect(byField.map(([, ...parts], row) => sum(parts) / (totals[row] ?? NaN))).toEqual(
      totals.map(() => expect.closeTo(1, 9)),
    );
    const shares = await numbersIn(panel(page, "Each field's share").locator("tbody tr").last());
    expect(sum(shares.slice(-3)) / mean).toBeCloseTo(1, 1.7);
    const profile = (await column(panel(page, "Energy flux against radius"), 2)).slice(1);
    expect(sum(profile) / profile.length / mean).toBeCloseTo(1, 4);

    // The last row of the file has the last point of the history, but for its scale.
    await page.getByRole("group", { name: "Field" }).last().getByRole("button").nth(1).click();
    const amplitudes = await exportedRows(panel(page, "Zonal and turbulent vector potential"));
    const [, turbulent = NaN, zonal = NaN] = amplitudes.at(-1) ?? [];
    const record = readFileSync(join(directory, "bin.cgyro.kxky_apar")).subarray(-3 * 64);
    const power = (n: number) =>
      sum(Array.from({ length: 14 }, (_, i) => record.readFloatLE(64 * n + 8 + 4 * i) ** 2));
    expect((zonal / turbulent) ** 2 / (power(0) / (power(1) + power(2)))).toBeCloseTo(1, 6);

    const plane = panel(page, "Vector potential in the kx–ky plane");
    await expect(plane).toContainText("A blank cell has no amplitude.");
    const modes = await exportedRows(plane);
    const kx = await column(panel(page, "kx spectrum of the vector potential"), 0);
    expect(modes.map(([x, y]) => [x, y])).toEqual(
      [0, 0.11, 0.22].flatMap((ky) => kx.map((one) => [one, ky])),
    );
    expect((await exportedImage(plane)).text).toContain("mean over t =");
    await expectAccessible(page, "the plots of several fields");
  },
);

offline("every warning leads to its plot in a report", async ({ page, terminal }) => {
  const plots = {
    toroidal_resolution: "Energy flux spectrum",
    toroidal_box: "Energy flux spectrum",
    radial_resolution: "kx spectrum of the potential",
    radial_box: "Radial correlation of the potential",
    theta_resolution: "Spectrum in θ",
    energy_resolution: "Spectrum in energy",
    pitch_resolution: "Spectrum in pitch angle",
    time_step: "Errors of the time steps",
    window: "Energy flux against time",
  };
  // No one run earns them all.
  const directory = terminal.run("doubtful", tiny());
  const summary = summaryIn(directory);
  summary.warnings = [...Object.keys(plots), "damaged_output"].map((code) =>
    create(DoubtSchema, { code, message: `(${code})` }),
  );
  writeFileSync(join(directory, "summary.json"), toJsonString(RunSummarySchema, summary));
  await page.goto(`${terminal.report(directory)}?flux=particle`);
  await expect(page.getByRole("main")).toContainText("run with GFLUX_PRINT_FLAG=1");

  const linkOf = (code: string) =>
    doubts(page)
      .locator("p", { hasText: `(${code})` })
      .getByRole("link");
  for (const [code, title] of Object.entries(plots)) {
    await linkOf(code).press("Enter");
    await expectRevealed(panel(page, title));
  }
  await expect(linkOf("damaged_output")).toHaveCount(0);
  expect(await column(panel(page, "Spectrum in energy"), 1)).toEqual(summary.resolution?.energy);
});

test(
  "a scan's warning leads to its point's plot",
  { tag: "@chromium" },
  async ({ page, service }) => {
    const scan = await service.scan("short", quickMode({ N_RADIAL: 1 }), { KY: "0.2,0.3" });
    await page.goto(`/scans/${scan.id}`);
    await page.getByRole("link", { name: "See the eigenfunction" }).last().click();
    await expect(page).toHaveURL(`/${scan.points[1]?.job}`);
    await expectRevealed(panel(page, "Eigenfunction"));
  },
);

offline("a warning in a scan's report leads to its point's plot", async ({ page, terminal }) => {
  const directory = join(terminal.deck("short", quickMode({ N_RADIAL: 1, N_XI: 4 })), "scan");
  terminal.larmor("scan", "short", "--vary", "KY=0.2,0.3", "--backend", "cpu");
  await page.goto(terminal.report(directory));
  const rowOf = (place: number) => panel(page, "Points").locator("tbody tr").nth(place);
  const pitch = { name: "See the spectrum in pitch angle" };
  const spectrum = panel(page, "Spectrum in pitch angle");
  await rowOf(1).getByRole("link", pitch).click();
  await expectRevealed(spectrum);
  await expect(button(page, "Back to the scan")).toBeInViewport();
  await button(page, "Back to the scan").click();
  await expect(rowOf(1).locator(".remarks")).toBeFocused();

  await rowOf(0).getByRole("link", { name: "See the eigenfunction" }).click();
  await expectRevealed(panel(page, "Eigenfunction"));
  await doubts(page).getByRole("link", pitch).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("KY=0.2");
  await expectAccessible(page, "a scan's point");

  for (const [place, label] of ["KY=0.2", "KY=0.3"].entries()) {
    await page.evaluate(() => history.back());
    await rowOf(place).getByRole("link", pitch).click();
    const { resolution } = summaryIn(join(directory, "points", label));
    expect(await column(spectrum, 1)).toEqual(resolution?.pitch);
  }
});

for (const flags of [[], ["--no-folders"]]) {
  offline(
    `a page without a point's plots says how to get them ${flags.join()} @chromium`,
    async ({ page, terminal }) => {
      const directory = join(terminal.deck("short", quickMode()), "scan");
      const keys = ["--vary", "KY=0.2", "--vary", "Q=1.5", "--set", "N_RADIAL=1"];
      terminal.larmor("scan", "short", ...keys, "--backend", "cpu", ...flags);
      await page.goto(pathToFileURL(join(directory, "plot.html")).href);
      const warnings = await page.locator(".remarks .warning").allInnerTexts();
      const link = page.getByRole("link", { name: "See the eigenfunction" });
      await link.click();
      await expectAccessible(page, "directions");

      const written = terminal.shell(await page.locator("pre").innerText(), directory);
      await page.goto(pathToFileURL(join(directory, written.trim().split("\n").at(-1) ?? "")).href);
      await expect(doubts(page).locator("p")).toHaveText(
        warnings.map((text) => text.replace(/^Warning:\s+/, "")),
      );
      await link.click();
      await expectRevealed(panel(page, "Eigenfunction"));
    },
  );
}

test("a growth rate opens on its convergence", { tag: "@chromium" }, async ({ page, service }) => {
  const id = await service.run("mode", quickMode({ PRINT_STEP: 5 }));
  const rates = service.rows(id, "out.cgyro.freq").map(([, rate = NaN]) => rate);
  await page.goto(`/jobs/${id}`);
  const plot = panel(page, "Growth rate against time");
  async function rowsShown() {
    const name = (await plot.getByRole("img").getAttribute("aria-label")) ?? "";
    const [, low, high] = /from (\S+) to (\S+)/.exec(name.replaceAll("−", "-")) ?? [];
    return rates.map((rate) => rate >= Number(low) && rate <= Number(high));
  }
  const opening = await rowsShown();
  expect(opening).toContain(false);
  expect(opening.slice(rates.length / 2)).not.toContain(false);
  await button(plot, "Show all").click();
  await expect.poll(rowsShown).not.toContain(false);
});

test(
  "a search has its geometry, even if nothing grows",
  { tag: "@chromium" },
  async ({ page, service }) => {
    const deck = quickMode({
      EIGEN_MODES: 1,
      DLNTDR_1: 0.1,
      EQUILIBRIUM_MODEL: 1,
      RMIN: 0.6,
      RMAJ: 3,
    });
    await page.goto(`/jobs/${await service.run("calm", deck)}`);
    const rows = await exportedRows(panel(page, "Field strength"));
    expect(rows).toHaveLength(12);
    for (const [turn = NaN, strength] of rows)
      expect(strength).toBeCloseTo(1 / (1 + 0.2 * Math.cos(Math.PI * turn)), 5);
  },
);

offline(
  "a drawing is the same picture as an image, in lines and text",
  { tag: "@chromium" },
  async ({ page, terminal }) => {
    const title = `<b>"a" & \fb</b>`;
    await page.goto(terminal.report(terminal.run("drawn", tiny()), "--title", title));
    const viewer = await page.context().newPage();
    for (const name of ["Energy flux against time", "Potential in the kx–ky plane"]) {
      const drawing = (await exported(panel(page, name), "SVG")).content;
      const image = (await exported(panel(page, name), "PNG")).content;
      expect(drawing.toString().replaceAll("\u00A0", " ")).toContain(
        `>&lt;b&gt;"a" &amp;  b&lt;/b&gt;`,
      );
      const urls = [
        `data:image/svg+xml;base64,${drawing.toString("base64")}`,
        `data:image/png;base64,${image.toString("base64")}`,
      ];
      const size = [image.readUInt32BE(16), image.readUInt32BE(20)] as const;
      // The share of the image's strong colours that the drawing lacks, or has elsewhere.
      const mismatch = await viewer.evaluate(
        async ({ urls, size }) => {
          const [ours = [], theirs = []] = await Promise.all(
            urls.map(async (src) => {
              const picture = Object.assign(new Image(), { src });
              await picture.decode();
              const context = new OffscreenCanvas(...size).getContext("2d");
              context?.drawImage(picture, 0, 0, ...size);
              return context?.getImageData(0, 0, ...size).data;
            }),
          );
          let [strong, different] = [0, 0];
          theirs.forEach((value, i) => {
            if (value < 100) strong++;
            if (Math.abs(value - (ours[i] ?? 0)) > 150) different++;
          });
          return different / strong;
        },
        { urls, size },
      );
      expect(mismatch).toBeLessThan(0.02);
    }
  },
);
