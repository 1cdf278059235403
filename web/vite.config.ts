import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const service = process.env.LARMOR_SERVER ?? "http://127.0.0.1:8080";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  // Builds both environments.
  builder: {},
  environments: {
    // dist/ itself keeps a file, so that Go can embed it before anything is built.
    client: { build: { outDir: "dist/app" } },
    // One script and one style sheet, for `larmor report` to put inside its page.
    report: {
      consumer: "client",
      build: {
        outDir: "dist/report",
        copyPublicDir: false,
        cssCodeSplit: false,
        modulePreload: false,
        rolldownOptions: {
          input: "src/report/main.tsx",
          output: { entryFileNames: "script.js", assetFileNames: "style[extname]" },
        },
      },
    },
  },
  build: {
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    // One script, so that no view has code to fetch while the service restarts. A test bounds its size.
    chunkSizeWarningLimit: 1000,
    // Libraries mark their modules "use client", which means nothing without a server that renders.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    license: { fileName: "licences.txt" },
  },
  server: {
    proxy: {
      "^/(larmor\\.v1\\.|download/)": { target: service, changeOrigin: false },
    },
  },
  test: { include: ["src/**/*.test.ts"], isolate: false, testTimeout: 60_000 },
});
