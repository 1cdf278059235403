import { execSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base } from "./firefox";
import { larmor } from "./service";
import { expect, watchFaults } from "./test";

/** The real `larmor`, with no service, in a folder of its own. */
export class Terminal {
  readonly folder = mkdtempSync(join(tmpdir(), "larmor-report-"));

  larmor(...words: string[]) {
    const env = { ...process.env, OMP_NUM_THREADS: "1" };
    return spawnSync(larmor, words, { cwd: this.folder, encoding: "utf8", env });
  }

  /** Gives commands as a user would paste them, and returns their output. */
  shell(commands: string, cwd: string): string {
    const PATH = [dirname(larmor), process.env.PATH].join(delimiter);
    const env = { ...process.env, PATH, OMP_NUM_THREADS: "1" };
    return execSync(`set -e\n${commands}`, { cwd, encoding: "utf8", env, stdio: "pipe" });
  }

  /** Returns the new directory. */
  deck(name: string, inputCgyro: string): string {
    const directory = join(this.folder, name);
    mkdirSync(directory);
    writeFileSync(join(directory, "input.cgyro"), inputCgyro);
    return directory;
  }

  run(name: string, inputCgyro: string, status = 0): string {
    const directory = this.deck(name, inputCgyro);
    expect(this.larmor("run", directory, "--backend", "cpu").status).toBe(status);
    return directory;
  }

  /** Returns the page's URL. */
  report(directory: string, ...flags: string[]): string {
    const { status, stdout, stderr } = this.larmor("report", directory, ...flags);
    expect(status, stderr).toBe(0);
    return pathToFileURL(stdout.trim()).href;
  }
}

/** For pages that are opened from a file, and may fetch nothing else. */
export const test = base.extend<{ terminal: Terminal }>({
  offline: true,

  // eslint-disable-next-line no-empty-pattern -- Playwright reads what a fixture needs from this pattern.
  terminal: async ({}, use) => {
    const terminal = new Terminal();
    await use(terminal);
    rmSync(terminal.folder, { recursive: true });
  },

  page: async ({ page }, use) => {
    const faults = watchFaults(
      page,
      ({ protocol, pathname }) => protocol === "file:" && pathname.endsWith(".html"),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});
