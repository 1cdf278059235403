import { expect, type Page } from "@playwright/test";
import { test as base } from "./firefox";
import { Service } from "./service";

export { expect };

/** Collects uncaught errors, breaches of the content security policy, dialogs and stray requests. */
export function watchFaults(page: Page, mayFetch: (url: URL) => boolean): string[] {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
      faults.push(message.text());
  });
  page.on("request", (request) => {
    if (!mayFetch(new URL(request.url()))) faults.push(request.url());
  });
  return faults;
}

export const test = base.extend<{ serviceFlags: string; service: Service }>({
  serviceFlags: ["", { option: true }],

  service: async ({ serviceFlags }, use) => {
    const service = new Service(serviceFlags.split(" ").filter(Boolean));
    await service.start();
    await use(service);
    await service.remove();
  },

  baseURL: ({ service }, use) => use(service.url),

  // Every test also fails on any such fault.
  page: async ({ page, service }, use) => {
    const faults = watchFaults(page, ({ origin }) => origin === service.url);
    await use(page);
    expect(faults).toEqual([]);
  },
});
