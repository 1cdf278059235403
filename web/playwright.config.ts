import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import { downloadsPath } from "./e2e/support/firefox";

const folders = (process.env.PATH ?? "").split(delimiter);
const installed = (...names: string[]) =>
  names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

const chromium = {
  launchOptions: {
    executablePath:
      process.env.CHROMIUM ??
      installed("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    args: ["--disable-gpu"],
  },
};

// The system's own Firefox, over WebDriver BiDi. Playwright stays at 1.64, because later ones send
// emulation.setMediaFeaturesOverride, which Firefox 157 does not know.
const firefox = {
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: {
    executablePath: process.env.FIREFOX ?? installed("firefox-esr", "firefox"),
    downloadsPath,
  },
} as const;

export default defineConfig({
  testDir: "e2e",
  projects: [
    { name: "chromium", testMatch: "*.spec.ts", use: chromium },
    // It leaves out those whose time goes into the solver, and the passes of axe over every view.
    { name: "firefox", testMatch: "*.spec.ts", grepInvert: /@chromium/, use: firefox },
    { name: "benchmark", testMatch: "benchmark.ts", use: chromium },
    { name: "screenshots", testMatch: "screenshots.ts", use: chromium },
  ],
  // Tests wait for conditions, so these only bound a failure.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  use: { actionTimeout: 60_000, viewport: { width: 1360, height: 900 } },
});
