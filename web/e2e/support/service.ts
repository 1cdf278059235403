import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { JobService } from "@/gen/larmor/v1/job_service_pb";
import type { Scan } from "@/gen/larmor/v1/scan_pb";
import { ScanService } from "@/gen/larmor/v1/scan_service_pb";

export const larmor =
  process.env.LARMOR ?? fileURLToPath(new URL("../../../build/bin/larmor", import.meta.url));

/** The real `larmor serve`, on a free port and a data folder of its own. */
export class Service {
  readonly data = mkdtempSync(join(tmpdir(), "larmor-web-"));
  url = "http://127.0.0.1:0";
  private process?: ChildProcess;
  private readonly token: string;

  constructor(private readonly flags: readonly string[]) {
    this.token = flags.includes("--auth") ? this.createToken("root", "administrator") : "";
  }

  /** Starts it, on the same port as before if there was one. `extra` flags hold until it stops. */
  async start(...extra: string[]): Promise<void> {
    const flags = ["--data", this.data, "--listen", new URL(this.url).host, "--log-level", "error"];
    const started = spawn(larmor, ["serve", ...flags, "--cores", "1", ...this.flags, ...extra], {
      stdio: ["ignore", "pipe", "inherit"],
      env: { ...process.env, OMP_WAIT_POLICY: "passive" },
    });
    this.process = started;
    for await (const line of createInterface(started.stdout)) {
      this.url = line;
      return;
    }
    throw new Error(`${larmor} did not start`);
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.process?.kill(signal)) await once(this.process, "exit");
    this.process = undefined;
  }

  /** Jobs outlive the service, so they are ended first. */
  async remove(): Promise<void> {
    // This client does not trust a test's certificate.
    if (this.url.startsWith("https:")) await this.stop();
    if (!this.process) await this.start();
    const filter = "state != SUCCEEDED AND state != FAILED AND state != CANCELLED";
    for (const { name } of (await this.jobs.listJobs({ filter, pageSize: 1000 })).jobs) {
      await this.jobs.deleteJob({ name, force: true });
    }
    await this.stop();
    rmSync(this.data, { recursive: true });
  }

  createToken(user: string, role = "user"): string {
    return execFileSync(larmor, ["token", "create", user, "--role", role, "--data", this.data], {
      encoding: "utf8",
    }).trim();
  }

  private get transport() {
    const headers = (given?: HeadersInit) => [
      ...new Headers(given).entries(),
      ["authorization", `Bearer ${this.token}`] as [string, string],
    ];
    const signed: typeof fetch = (url, init) =>
      fetch(url, this.token ? { ...init, headers: headers(init?.headers) } : init);
    return createConnectTransport({ baseUrl: this.url, fetch: signed });
  }

  get jobs() {
    return createClient(JobService, this.transport);
  }

  get scans() {
    return createClient(ScanService, this.transport);
  }

  /** Returns the job's id. */
  async submit(displayName: string, inputCgyro: string, ranks = 1): Promise<string> {
    const resources = { ranks, threadsPerRank: 1 };
    return (await this.jobs.submitJob({ displayName, deck: { inputCgyro }, resources })).id;
  }

  /** Submits a job and waits for its end. */
  async run(displayName: string, inputCgyro: string, ranks = 1): Promise<string> {
    const id = await this.submit(displayName, inputCgyro, ranks);
    for await (const { job } of this.jobs.watchJob({ name: `jobs/${id}`, skipHistory: true })) {
      if (job?.endTime) break;
    }
    return id;
  }

  job(id: string) {
    return this.jobs.getJob({ name: `jobs/${id}` });
  }

  /** Runs a scan over keys and their values as text, and returns it at its end. */
  async scan(displayName: string, inputCgyro: string, varied: Record<string, string>) {
    const axes = Object.entries(varied).map(([key, valuesText]) => ({ key, valuesText }));
    return this.ended(await this.scans.createScan({ displayName, deck: { inputCgyro }, axes }));
  }

  async ended(scan: Scan): Promise<Scan> {
    for await (const latest of this.scans.watchScan({ name: scan.name })) scan = latest;
    return scan;
  }

  directory(id: string): string {
    return join(this.data, "runs", id);
  }

  file(id: string, filename: string): Buffer {
    return readFileSync(join(this.directory(id), filename));
  }

  /** The rows of one of the solver's text files. */
  rows(id: string, filename: string): number[][] {
    const lines = this.file(id, filename).toString().trim().split("\n");
    return lines.map((line) => line.trim().split(/\s+/).map(Number));
  }
}
